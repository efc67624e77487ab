#include "cli/report/sections.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/remedies.hpp"
#include "cli/report/shares.hpp"
#include "cli/report/verdict.hpp"

namespace weir::report {
namespace {

std::string with_interval(const cli::Estimate& estimate, plot::Unit unit) {
  std::string value = shown(estimate.value, unit);
  if (!estimate.interval) return value;
  return fmt::format("{} ({} to {})", value, shown(std::max(estimate.interval->low, 0.0), unit),
                     shown(estimate.interval->high, unit));
}

// A column for each mode, which suits a narrow page better than one for each figure.
Table table_of_modes(const Results& results) {
  Table table{{"Mode"}};
  for (const Run& run : results.runs) table.heads.push_back(run.mode + (run.is_sharp() ? " (limits)" : ""));
  const auto add = [&](const std::string& title, const std::function<std::string(const Run&)>& cell) {
    Cells& row = table.rows.emplace_back(Cells{title});
    for (const Run& run : results.runs) row.push_back(cell(run));
  };
  add("Simulated time",
      [](const Run& run) { return with_interval(cli::estimate_mean(run.samples), plot::Unit::seconds); });
  if (const Run* over = Contest(results).reference; over != nullptr && results.exit_status == 0) {
    add("Gain over " + over->mode, [&](const Run& run) {
      const std::optional<cli::Estimate> gain = gain_of(run, *over);
      return gain && &run != over ? with_interval(*gain, plot::Unit::factor) : "–";
    });
  }
  const auto add_share = [&](const char* title, double Shares::*part) {
    add(title, [&](const Run& run) { return run.profile ? time_of(Shares(run).*part) : "–"; });
  };
  if (std::ranges::any_of(results.runs, [](const Run& run) { return run.profile.has_value(); })) {
    add_share("Compute", &Shares::compute);
    add_share("Waiting for late ranks", &Shares::waiting);
    add_share("Transfer: collectives in switches", &Shares::in_switches);
    add_share("Transfer: collectives on hosts", &Shares::on_hosts);
    add_share("Transfer: other calls", &Shares::messages);
    add_share("Sleep and idle", &Shares::rest);
  }
  add("Collective calls offloaded", [](const Run& run) {
    return count_of(run.calls_on("switch")) + " of " +
           count_of(run.calls_on("switch") + run.calls_on("host"));
  });
  add("Wall-clock time to simulate", [](const Run& run) { return time_of(run.wall_seconds); });
  return table;
}

void describe_program(Page& page, const Results& results) {
  constexpr std::size_t most_words = 8;
  Cells words{results.program()};
  for (std::size_t i = 1; i < std::min(results.command.size(), most_words); ++i)
    words.push_back(results.command[i]);
  page.title = shell_words(words) + (results.command.size() > most_words ? " …" : "");
  if (results.exit_status == 0) page.verdict = verdict_on_program(results);
  if (results.runs.empty()) return;
  add_modes(page.body, results);
  add_communicators(page.body, results);
  add_fallbacks(page.body, *main_run(results));
  add_curves(page.body, results);
}

}  // namespace

const Run* main_run(const Results& results) {
  if (results.runs.empty()) return nullptr;
  const Run* const subject = Contest(results).subject;
  return subject == nullptr || results.runs.back().exit_status != 0 ? &results.runs.back() : subject;
}

unsigned colour_of(const Run& run) {
  const Cells modes{"auto", "host", "switch", "mpich", "sharp1", "sharp2", "sharp3"};
  return std::ranges::find(modes, run.mode) - modes.begin();
}

void add_modes(Html& html, const Results& results) {
  html.section("Where the time goes");
  if (const plot::BarChart chart = split_chart({results}); !chart.categories.empty()) {
    html.chart(
        chart,
        "Waiting is the time in MPI before the rank that a call depends on has come. Transfer is the rest of "
        "the call, and is the part that a switch can shorten.");
  }
  html.table(table_of_modes(results));
}

void add_fallbacks(Html& html, const Run& run) {
  if (run.collectives.empty()) return;
  html.section("Fallbacks and remedies");
  const std::vector<Fallback> fallbacks = fallbacks_of(run);
  html.paragraph(
      fallbacks.empty()
          ? fmt::format("None: in mode {} every collective ran in the switches.", run.mode)
          : fmt::format("In mode {} these collectives ran on the hosts, the costliest first.", run.mode));
  for (const Fallback& each : fallbacks) {
    html.heading(fmt::format("{}: {}", in_words(each.collectives), each.reason));
    html.note(fmt::format("{}{}, which took {} from start to end.", count_of(each.calls, "call"),
                          each.communicators.empty() ? "" : " on " + in_words(each.communicators, 4),
                          time_of(each.seconds)));
    const Remedy remedy = remedy_for(each.reason, run);
    html.point("Remedy.", remedy.advice, remedy.setting);
  }
}

void add_setting(Html& html, const Results& results) {
  html.section("How this was run");
  Table facts{{"What", "Value"}, 2};
  if (results.kind == Kind::compare || results.kind == Kind::run)
    facts.rows.push_back({"Command", shell_words(results.command)});
  facts.rows.insert(facts.rows.end(), {{"Folder", results.folder},
                                       {"Weir", results.version},
                                       {"Engine", results.key("run.engine")},
                                       {"Seed", results.seed},
                                       {"Switch", results.key("switch.configuration")},
                                       {"Link latency", results.key("link.latency")}});
  html.table(facts);
  Table keys{{"Key", "Value"}, 2};
  for (const auto& [key, value] : results.keys) keys.rows.push_back({key, value});
  html.folded_table("Every key of the platform", keys);
}

Page page_of(const Results& results) {
  Page page{name_of(results.kind)};
  if (results.kind == Kind::sweep) {
    describe_sweep(page, results.folder);
    return page;
  }
  page.subtitle =
      fmt::format("weir {}; {}{}; {}; {} links", page.kind, count_of(results.ranks, "rank"),
                  results.ranks_per_host > 1 ? fmt::format(", {} a host", results.ranks_per_host) : "",
                  results.network, shown(results.link_rate, plot::Unit::link_rate));
  if (results.kind == Kind::bench) {
    describe_benchmark(page, results);
  } else if (results.kind == Kind::traffic) {
    describe_traffic(page, results);
  } else {
    describe_program(page, results);
  }
  if (results.exit_status != 0) page.verdict = verdict_on_failure(results);
  if (!results.runs.empty()) add_network(page.body, results);
  add_setting(page.body, results);
  return page;
}

}  // namespace weir::report
