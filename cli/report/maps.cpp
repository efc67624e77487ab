#include "cli/report/maps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "cli/plot/canvas.hpp"
#include "cli/plot/text.hpp"
#include "cli/report/layout.hpp"
#include "cli/report/wording.hpp"

namespace weir::report {
namespace {

using manager::Peer;
using plot::Pen;

constexpr std::string_view unused = "#cdd3d9";

// Darker and thicker with the load, so that they print in grey too.
constexpr std::array<Pen, 5> load_pens{
    {{unused, 0.8}, {"#f2c85b", 1.1}, {"#ec8b2d", 1.5}, {"#c93f2a", 1.9}, {"#6e1446", 2.4}}};

// Of each pair of nodes and each node, the highest level of any link in it. Level 0 is the background.
class Picture {
 public:
  Picture(const Map& map, double width) : layout_(map.network, map.description, width), width_(width) {
    node_levels_.resize(layout_.nodes.size());
    for (std::uint32_t id = 0; id < map.network.switches.size(); ++id) {
      for (const Peer& peer : map.network.switches[id].peers) {
        if (peer.kind != Peer::Kind::nothing) raise({{Peer::Kind::switch_port, id}, peer}, 0);
      }
    }
  }

  void raise(const Link& link, std::size_t level) {
    const std::size_t from = layout_.node_of(link.from), to = layout_.node_of(link.to);
    std::size_t& kept = from == to ? node_levels_[from] : link_levels_[std::minmax(from, to)];
    kept = std::max(kept, level);
  }

  void raise(const Peer& end, std::size_t level) { raise({end, end}, level); }

  [[nodiscard]] std::string svg(const std::string& title, const std::string& subtitle,
                                const std::vector<plot::Key>& keys, std::span<const Pen> pens) const {
    const std::string merged =
        layout_.most_merged > 1
            ? fmt::format("; a square stands for up to {} neighbours", layout_.most_merged)
            : "";
    plot::Canvas canvas(width_, title, subtitle + merged, keys);
    Layout placed = layout_;
    for (Layout::Node& node : placed.nodes) node.at.y += canvas.top();
    if (placed.centre) placed.centre->y += canvas.top();

    std::vector<std::string> paths(pens.size());
    for (const auto& [ends, level] : link_levels_) paths[level] += placed.path(ends.first, ends.second);
    for (std::size_t level = 0; level < pens.size(); ++level) {
      Pen pen = pens[level];
      if (link_levels_.size() > 6 * placed.nodes.size())
        pen.width *= level == 0 ? 0.4 : 0.7;  // or they would run together
      canvas.path(paths[level], pen);
    }
    for (std::size_t i = 0; i < placed.nodes.size(); ++i) {
      const Layout::Node& node = placed.nodes[i];
      if (node.name.empty()) continue;
      const double size = node.is_host ? 5 : placed.node_size;
      canvas.patch({node.at.x - size / 2, node.at.y - size / 2, size, size},
                   node_levels_[i] == 0 ? "#8995a1" : pens[node_levels_[i]].colour, node.name);
      if (!node.shows_name) continue;
      const bool is_left = node.at.x < width_ / 2;
      const double room = (is_left ? node.at.x : width_ - node.at.x) - size - 4;
      canvas.text({node.at.x + (is_left ? -size : size), node.at.y},
                  plot::shortened(node.name, plot::font_size, room),
                  is_left ? plot::Anchor::end : plot::Anchor::start, plot::ink);
    }
    for (const Layout::Caption& caption : placed.captions)
      canvas.text({caption.at.x, caption.at.y + canvas.top()}, caption.text, plot::Anchor::start);
    return canvas.finish(canvas.top() + placed.height);
  }

 private:
  Layout layout_;
  double width_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> link_levels_;
  std::vector<std::size_t> node_levels_;
};

}  // namespace

std::string Map::with_load(const std::string& title, const std::vector<Link>& links, double most_use,
                           double width) const {
  constexpr double steps = load_pens.size() - 1;
  Picture picture(*this, width);
  std::vector<plot::Key> keys;
  for (std::size_t level = 0; level < load_pens.size() && most_use > 0; ++level) {
    const std::string most =
        plot::with_unit(most_use * static_cast<double>(level) / steps, plot::Unit::share, 2);
    keys.push_back({level == 0 ? "unused" : "to " + most, {load_pens[level].colour, 3}, true});
  }
  for (const Link& link : links) {
    if (link.use > 0)
      picture.raise(link, static_cast<std::size_t>(std::min(steps, std::ceil(steps * link.use / most_use))));
  }
  return picture.svg(title, description, keys,
                     most_use > 0 ? std::span<const Pen>(load_pens) : std::array{Pen{"#a9b3bd"}});
}

std::string Map::with_tree(const Tree& tree, double width) const {
  const std::array<Pen, 3> pens{{{plot::faint, 0.8}, {plot::colour_of(0), 2}, {plot::colour_of(1)}}};
  Picture picture(*this, width);
  std::set<std::uint32_t> switches, children;
  for (const Link& edge : tree.edges) {
    picture.raise(edge, 1);
    if (edge.to.kind == Peer::Kind::host) {
      picture.raise(edge.to, 1);
    } else {
      children.insert(edge.to.id);
    }
    if (edge.from.kind != Peer::Kind::host) switches.insert(edge.from.id);
  }
  std::vector<plot::Key> keys{{"members", {pens[1].colour}}};
  for (const std::uint32_t id : switches) {
    if (children.contains(id)) continue;
    picture.raise(Peer{Peer::Kind::switch_port, id}, 2);
    keys.push_back({"root: " + network.switches[id].name, {pens[2].colour}});
  }
  return picture.svg(
      fmt::format("A tree of {} and {}", count_of(tree.size, "host"), count_of(switches.size(), "switch")),
      plot::shortened("Ranks " + tree.members, plot::font_size, width - 2 * plot::margin), keys, pens);
}

}  // namespace weir::report
