#include "cli/report/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "cli/plot/canvas.hpp"
#include "cli/report/wording.hpp"
#include "driver/manager/distances.hpp"

namespace weir::report {
namespace {

using manager::Network;
using plot::margin;
using plot::Point;
using Ids = std::vector<std::size_t>;

// The least power of two of parts in a node that leaves at most `most` nodes.
std::size_t parts_a_node(std::size_t parts, double most) {
  std::size_t merged = 1;
  while (static_cast<double>(parts) > most * static_cast<double>(merged)) merged *= 2;
  return merged;
}

std::size_t rounded_up(std::size_t parts, std::size_t merged) { return (parts + merged - 1) / merged; }

// Makes a node of every `merged` parts. `place` gets the node's number, and how many there are.
template <class Place>
void add_nodes(Layout& layout, const Network& network, const Ids& ids, bool are_hosts, std::size_t merged,
               Place place) {
  const auto name = [&](std::size_t i) {
    return are_hosts ? fmt::format("host {}", ids[i]) : network.switches[ids[i]].name;
  };
  for (std::size_t first = 0; first < ids.size(); first += merged) {
    const std::size_t last = std::min(first + merged, ids.size()) - 1;
    for (std::size_t i = first; i <= last; ++i)
      (are_hosts ? layout.host_nodes : layout.switch_nodes)[ids[i]] = layout.nodes.size();
    layout.nodes.push_back({place(static_cast<double>(first / merged),  // NOLINT(bugprone-integer-division)
                                  static_cast<double>(rounded_up(ids.size(), merged))),
                            first == last ? name(first) : name(first) + " to " + name(last), are_hosts});
  }
  layout.most_merged = std::max(layout.most_merged, merged);
}

Ids all_of(std::size_t count) {
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

// The hosts are the lowest row, and each other is the switches next above.
void lay_out_levels(Layout& layout, const Network& network, double width) {
  std::vector<Ids> rows{all_of(network.hosts.size())};
  std::vector<bool> is_placed(network.switches.size());
  for (Ids next;; rows.push_back(std::exchange(next, {}))) {
    const auto reach = [&](std::size_t id) {
      if (!is_placed[id]) next.push_back(id);
      is_placed[id] = true;
    };
    for (const std::size_t id : rows.back()) {
      if (rows.size() == 1) {
        reach(network.hosts[id].id);
        continue;
      }
      for (const manager::Peer& peer : network.switches[id].peers) {
        if (is_switch(peer)) reach(peer.id);
      }
    }
    if (next.empty()) break;
    std::ranges::sort(next);
  }

  const double pitch = width / 16 + 36, left = margin + 50, room = width - left - margin;
  constexpr std::array names{"hosts", "leaves", "spines", "cores"};
  layout.height = pitch * static_cast<double>(rows.size() - 1) + 20;
  layout.node_size = width / 90 + 4;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double y = layout.height - 10 - pitch * static_cast<double>(row);
    add_nodes(layout, network, rows[row], row == 0,
              parts_a_node(rows[row].size(), room / (row == 0 ? 8 : 16)), [&](double node, double nodes) {
                return Point{left + room * (node + 0.5) / nodes, y};
              });
    if (row < names.size())
      layout.captions.push_back({{margin, y}, rows.size() == 2 && row == 1 ? "switch" : names[row]});
  }
}

// Where each switch stands in a torus. Its name tells, as its number does not once another is down. Empty if
// they do not fit the shape, or fill under a quarter of it.
Ids places_in_torus(const Network& network, const Ids& shape) {
  constexpr std::string_view prefix = "node";
  const std::size_t size = shape[0] * shape[1] * shape[2];
  Ids places;
  for (const manager::Switch& each : network.switches) {
    if (!each.name.starts_with(prefix)) return {};
    places.push_back(std::strtoul(each.name.c_str() + prefix.size(), nullptr, 10));
    if (places.back() >= size) return {};
  }
  return size <= 4 * places.size() ? places : Ids();
}

// A third dimension runs up and to the right, within the cell of the other two.
void lay_out_grid(Layout& layout, const Network& network, const Ids& shape, const Ids& places, double width) {
  const bool is_deep = shape[2] > 1;
  const double room = width - 2 * margin, across = is_deep ? room / 75 : room / 20;
  const Ids merged{parts_a_node(shape[0], across), parts_a_node(shape[1], std::min(across, 16.0)),
                   parts_a_node(shape[2], 4)};
  Ids& sides = layout.sides;
  for (std::size_t i = 0; i < shape.size(); ++i) sides.push_back(rounded_up(shape[i], merged[i]));
  const double pitch = std::min(room / static_cast<double>(sides[0]), is_deep ? 110.0 : 52.0);
  const double rise = is_deep ? pitch * 0.8 : std::min(pitch, 520 / static_cast<double>(sides[1]));
  const double left = (width - pitch * static_cast<double>(sides[0])) / 2;
  layout.height = rise * static_cast<double>(sides[1]);
  layout.node_size = is_deep ? 8 : std::min(12.0, pitch * 0.4);
  layout.most_merged = merged[0] * merged[1] * merged[2];
  layout.nodes.resize(sides[0] * sides[1] * sides[2]);
  for (std::size_t id = 0; id < network.switches.size(); ++id) {
    const std::size_t place = places[id];
    const std::size_t x = place % shape[0] / merged[0], y = place / shape[0] % shape[1] / merged[1];
    const std::size_t z = place / shape[0] / shape[1] / merged[2];
    layout.switch_nodes[id] = x + sides[0] * (y + sides[1] * z);
    Layout::Node& node = layout.nodes[layout.switch_nodes[id]];
    if (!node.name.empty()) continue;
    const double depth = 0.7 * ((static_cast<double>(z) + 0.5) / static_cast<double>(sides[2]) - 0.5);
    node = {{left + pitch * (static_cast<double>(x) + 0.5 + depth),
             rise * (static_cast<double>(y) + 0.5 - depth)},
            network.switches[id].name + (layout.most_merged > 1 ? " and its neighbours" : "")};
  }
}

// Depth first, so that most neighbours on the circle are linked.
Ids walk_of(const Network& network) {
  Ids order, stack{0};
  std::vector<bool> is_placed(network.switches.size());
  while (!stack.empty()) {
    const std::size_t id = stack.back();
    stack.pop_back();
    if (is_placed[id]) continue;
    is_placed[id] = true;
    order.push_back(id);
    const std::vector<manager::Peer>& peers = network.switches[id].peers;
    std::for_each(peers.rbegin(), peers.rend(), [&](const manager::Peer& peer) {
      if (is_switch(peer)) stack.push_back(peer.id);
    });
  }
  return order;
}

// A gap follows each `group` of switches.
void lay_out_circle(Layout& layout, const Network& network, const Ids& order, std::size_t group,
                    double width) {
  const double most = width / 20 + 16;
  const bool is_whole = static_cast<double>(order.size()) <= most;
  const std::size_t merged = is_whole ? 1 : group * parts_a_node(order.size() / group, most);
  const bool has_names = is_whole && group == 1 && static_cast<double>(order.size()) <= most / 2;
  const double radius =
      std::min(width / 2 - (has_names ? 76 : 24), 60 + 8 * static_cast<double>(order.size()));
  const double run = is_whole ? static_cast<double>(group) : 1, gap = run > 1 ? 1 : 0;
  layout.height = 2 * std::min(radius, 220.0) + 28;
  layout.centre = Point{width / 2, layout.height / 2};
  add_nodes(layout, network, order, false, merged, [&](double node, double nodes) {
    const double angle =
        2 * std::numbers::pi * (node + gap * std::floor(node / run) + 0.5) / (nodes + gap * nodes / run);
    const double distance = layout.height / 2 - 14;
    return Point{layout.centre->x + distance * std::sin(angle),
                 layout.centre->y - distance * std::cos(angle)};
  });
  for (Layout::Node& node : layout.nodes) node.shows_name = has_names;
}

}  // namespace

Layout::Layout(const Network& network, const std::string& description, double width)
    : switch_nodes(network.switches.size()), host_nodes(network.hosts.size()) {
  if (description.starts_with("fat tree")) {
    lay_out_levels(*this, network, width);
    return;
  }
  Ids shape{1, 1, 1};
  const char* next = description.c_str() + std::min(description.find(' '), description.size());
  for (std::size_t& side : shape) {
    if (*next != ' ' && *next != 'x') break;
    char* end = nullptr;
    side = std::min(std::strtoul(next + 1, &end, 10), 4 * network.switches.size());
    next = end;
  }
  const std::size_t switches = network.switches.size();
  if (const Ids places = places_in_torus(network, shape);
      description.starts_with("torus") && !places.empty()) {
    lay_out_grid(*this, network, shape, places, width);
  } else if (description.starts_with("dragonfly") && shape[0] * shape[1] == switches) {
    lay_out_circle(*this, network, all_of(switches), shape[1], width);
  } else {
    lay_out_circle(*this, network, walk_of(network), 1, width);
  }
  for (std::size_t host = 0; host < host_nodes.size(); ++host)
    host_nodes[host] = switch_nodes[network.hosts[host].id];
}

std::string Layout::path(std::size_t from, std::size_t to) const {
  const Point a = nodes[from].at, b = nodes[to].at;
  if (centre) {
    const double length = std::hypot(a.x - b.x, a.y - b.y), pull = 0.06 + 0.8 * length / height;
    return fmt::format("M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}", a.x, a.y,
                       std::lerp((a.x + b.x) / 2, centre->x, pull),
                       std::lerp((a.y + b.y) / 2, centre->y, pull), b.x, b.y);
  }
  // A link that wraps round a torus is a stub at each end.
  std::size_t stride = 1;
  for (const std::size_t side : sides) {
    if (side > 2 && std::max(from, to) - std::min(from, to) == stride * (side - 1)) {
      const double part = (stride == sides[0] * sides[1] ? 0.6
                           : sides[2] > 1                ? 0.16
                                                         : 0.3) /
                          static_cast<double>(side - 1);
      const Point stub{(a.x - b.x) * part, (a.y - b.y) * part};
      return fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f}M{:.1f} {:.1f}l{:.1f} {:.1f}", a.x, a.y, stub.x, stub.y,
                         b.x, b.y, -stub.x, -stub.y);
    }
    stride *= side;
  }
  return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", a.x, a.y, b.x, b.y);
}

}  // namespace weir::report
