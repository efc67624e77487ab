// The topology, with its link load and its trees.
#include <fmt/core.h>

#include <algorithm>

#include "cli/machine.hpp"
#include "cli/plot/chart.hpp"
#include "cli/report/maps.hpp"
#include "cli/report/sections.hpp"
#include "cli/report/shares.hpp"
#include "cli/results_folder.hpp"

namespace weir::report {
namespace {

constexpr std::size_t most_links = 6;

std::vector<Link> busiest_first(std::vector<Link> links) {
  std::ranges::stable_sort(links, std::greater(), &Link::use);
  return links;
}

std::string use_of(double use) { return plot::with_unit(use, plot::Unit::share, 2); }

Table table_of(const Profile& profile) {
  const auto name = [&](const manager::Peer& end) {
    if (end.kind == manager::Peer::Kind::host) return fmt::format("host {}", end.id);
    return fmt::format("{}, port {}", profile.wiring.switches[end.id].name, end.port);
  };
  Table table{{"From", "To", "Use", "Mean queue", "Peak queue"}, 2};
  const auto add = [&](const Link& link) {
    const Cells row{name(link.from), name(link.to), use_of(link.use), size_of(link.mean_queue_bytes),
                    size_of(link.peak_queue_bytes)};
    if (link.use > 0 && std::ranges::count(table.rows, row) == 0) table.rows.push_back(row);
  };
  const std::vector<Link> links = busiest_first(profile.links);
  for (std::size_t i = 0; i < std::min(links.size(), most_links); ++i) add(links[i]);
  add(std::ranges::max(links, {}, &Link::peak_queue_bytes));
  return table;
}

plot::Chart chart_of(const std::vector<const Run*>& runs) {
  plot::Chart chart{"Use of every link",
                    "Each direction counts as a link",
                    {"Links, the busiest first", plot::Unit::share},
                    {"Use", plot::Unit::share}};
  chart.height = 180;
  for (const Run* run : runs) {
    plot::Series& series =
        chart.series.emplace_back(plot::Series{run->mode, {}, plot::Style::step, colour_of(*run)});
    const std::vector<Link> links = busiest_first(run->profile->links);
    for (std::size_t i = 0; i < links.size(); ++i)
      series.points.push_back({static_cast<double>(i) / static_cast<double>(links.size()), links[i].use});
    series.points.push_back({1, links.back().use});
  }
  return chart;
}

bool has_links(const Run* run) { return run != nullptr && run->profile && !run->profile->links.empty(); }

void add_load(Html& html, const Results& results, const Run& shown) {
  std::vector<const Run*> runs{&shown};
  if (const Run* other = Contest(results).reference; has_links(other) && other != &shown)
    runs.insert(runs.begin(), other);
  double most_use = 0;
  Cells peaks;
  for (const Run* run : runs) {
    const double use = std::ranges::max(run->profile->links, {}, &Link::use).use;
    most_use = std::max(most_use, use);
    peaks.push_back(fmt::format("{} in mode {}", use_of(use), run->mode));
  }
  html.paragraph(fmt::format(
      "A link's use is the share of the whole run in which it carried something. The busiest has {}.{}",
      in_words(peaks),
      results.kind == Kind::bench ? " A benchmark sleeps between its calls, so all are low." : ""));
  for (const Run* run : runs) {
    const Map map{run->profile->wiring, run->network};
    html.figure(
        [&](double width) {
          return map.with_load("Link load in mode " + run->mode, run->profile->links, most_use, width);
        },
        std::string("A line shows the busiest of the links that it stands for, either way.") +
            (run->network.starts_with("fat tree")
                 ? ""
                 : " A square is a switch, coloured by the busiest link within it or to its hosts.") +
            (run->network.starts_with("torus") ? " Stubs wrap round." : ""));
  }
  if (most_use == 0) return;
  html.chart(chart_of(runs));
  html.paragraph(
      fmt::format("The busiest links in mode {}, and the one with the longest queue:", shown.mode));
  html.table(table_of(*shown.profile));
}

void add_trees(Html& html, const Run& run) {
  const Profile& profile = *run.profile;
  if (profile.trees.empty()) return;
  html.heading("Trees");
  html.paragraph(fmt::format(
      "An offloaded collective goes up its communicator's tree and down again. Mode {} used {}{}.", run.mode,
      count_of(profile.tree_count, "tree"),
      profile.tree_count > profile.trees.size() ? fmt::format(", of which these are {}", profile.trees.size())
                                                : ""));
  const Map map{profile.wiring, run.network};
  std::vector<Drawing> drawings;
  for (const Tree& tree : profile.trees)
    drawings.emplace_back([&](double width) { return map.with_tree(tree, width); });
  html.small_figures(drawings);
}

// With no profile, the platform's keys still tell the wiring.
void add_wiring(Html& html, const Run& run) {
  try {
    const cli::Machine machine({.ranks = static_cast<Rank>(run.ranks),
                                .ranks_per_host = static_cast<Rank>(std::max(run.ranks_per_host, 1U)),
                                .platform = run.folder / cli::summary_file});
    if (machine.network.description != run.network || machine.network.hosts.size() != run.hosts)
      throw std::invalid_argument("the platform now gives another network");
    const Map map{machine.network, run.network};
    html.figure([&](double width) { return map.with_load("Topology", {}, 0, width); },
                "Built again from the platform's keys. The folder has no link load and no trees.");
  } catch (const std::invalid_argument& error) {
    html.note(fmt::format("It cannot be drawn: {}.", error.what()));
  }
}

}  // namespace

void add_network(Html& html, const Results& results) {
  const Run& run = *main_run(results);
  html.section("The network");
  html.paragraph(fmt::format("{} on this network: {}.", count_of(run.hosts, "host"), run.network));
  if (!has_links(&run)) return add_wiring(html, run);
  add_load(html, results, run);
  add_trees(html, run);
}

}  // namespace weir::report
