#include "cli/report/results.hpp"

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/results_folder.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int known_format = 1;

template <class Read>
void read_document(const Path& file, Read read) {
  std::ifstream stream(file);
  if (!fs::is_regular_file(file) || !stream) refuse("cannot read '{}'", file.string());
  try {
    const Json document = Json::parse(stream);
    if (document.at("format") != known_format) {
      refuse("'{}' has format {}, and this Weir reads format {}", file.string(), document["format"].dump(),
             known_format);
    }
    read(document);
  } catch (const Json::exception& error) {
    refuse("'{}' is damaged, or is not Weir's: {}", file.string(), error.what());
  }
}

// Nested members become "latency.p99_seconds".
void for_each_leaf(const Json& object, const std::function<void(const std::string&, const Json&)>& visit,
                   const std::string& prefix = "") {
  for (const auto& member : object.items()) {
    if (member.value().is_object() && prefix.empty()) {
      for_each_leaf(member.value(), visit, member.key() + ".");
    } else {
      visit(prefix + member.key(), member.value());
    }
  }
}

std::map<std::string, double> numbers_of(const Json& object) {
  std::map<std::string, double> numbers;
  for_each_leaf(object, [&](const std::string& name, const Json& value) {
    if (value.is_number()) numbers[name] = value;
  });
  return numbers;
}

void read_setting(const Json& document, Setting& setting) {
  const Json& network = document.at("network");
  document.at("command").get_to(setting.command);
  setting.ranks = document.at("ranks");
  setting.version = document.at("version");
  setting.seed = document.at("seed").dump();
  setting.exit_status = document.at("exit_status");
  setting.cause = document.at("cause");
  setting.network = network.at("description");
  setting.hosts = network.at("hosts");
  setting.switches = network.at("switches");
  setting.link_rate = network.at("link_bytes_per_second");
  setting.ranks_per_host = network.value("ranks_per_host", 1U);
  setting.has_sharp_limits = network.value("sharp_limits", false);
  network.at("placement").get_to(setting.placement);
  for_each_leaf(document.at("platform"), [&](const std::string& name, const Json& value) {
    setting.keys[name] = value.is_string() ? value.get<std::string>() : value.dump();
  });
}

void add_profile(Run& run) {
  run.why_no_profile = fmt::format("'{}' has no {}", run.folder.string(), cli::profile_file);
  if (!fs::is_regular_file(run.folder / cli::profile_file)) return;
  try {
    run.profile = read_profile(run.folder / cli::profile_file);
  } catch (const std::exception& error) {
    run.why_no_profile =
        fmt::format("'{}' cannot be read: {}", (run.folder / cli::profile_file).string(), error.what());
  }
}

void add_run(const Path& folder, Results& results) {
  Run& run = results.runs.emplace_back();
  run.folder = folder;
  read_document(folder / cli::summary_file, [&](const Json& summary) {
    read_setting(summary, run);
    run.mode = summary.at("collectives_mode");
    run.engine = summary.at("engine");
    run.placement_option = summary.value("placement", "packed");
    run.background = summary.value("background", "");
    run.charges_compute = summary.at("compute_mode") != "none";
    run.is_deterministic = summary.at("deterministic");
    run.has_rtl = summary.value("shape_checked_against_rtl", true);
    run.seconds = summary.at("simulated_seconds");
    run.wall_seconds = summary.at("wall_seconds");
    run.stretched_polling_seconds = summary.value("stretched_polling_seconds", 0.0);
    run.samples = {run.seconds};
    for (const Json& row : summary.at("collectives")) {
      run.collectives.push_back({row.at("name"), row.at("path"), row.at("algorithm"), row.at("reason"),
                                 row.at("calls"), row.at("seconds")});
    }
    if (!summary.contains("traffic")) return;
    results.kind = Kind::traffic;
    for (const Json& row : summary["traffic"].at("workloads"))
      results.workloads.push_back({row.at("name"), row.at("description"), row.at("notes"), numbers_of(row)});
  });
  add_profile(run);
}

// compare.json lists only the modes that finished.
void add_failed_mode(Results& results) {
  for (const Path& folder : fs::directory_iterator(results.folder)) {
    if (!fs::is_regular_file(folder / cli::summary_file) || results.finished(folder.filename().string()))
      continue;
    Results other;
    add_run(folder, other);
    const Run& run = other.runs.front();
    if (run.exit_status == results.exit_status && folder.filename() == run.mode) results.runs.push_back(run);
  }
}

void read_comparison(const Json& comparison, Results& results) {
  read_setting(comparison, results);
  results.method = comparison.at("method");
  results.why_repeated = comparison.at("why_repeated");
  for (const Json& row : comparison.at("modes")) {
    add_run(results.folder / row.at("mode").get<std::string>(), results);
    Run& run = results.runs.back();
    row.at("runs_seconds").get_to(run.samples);
    if (run.samples.empty() || (results.exit_status == 0 && run.samples.front() != run.seconds))
      refuse("'{}' holds another run than the one that was compared", run.folder.string());
  }
  if (results.exit_status != 0) add_failed_mode(results);
  if (results.exit_status == 0 && results.runs.size() < 2)
    refuse("'{}' compares fewer than two modes", (results.folder / cli::comparison_file).string());
  results.kind = Kind::compare;
}

void read_benchmark(const Json& benchmark, Results& results) {
  results.kind = Kind::bench;
  results.benchmark = benchmark.at("benchmark");
  for (const Json& row : benchmark.at("rows")) {
    results.measurements.push_back({row.value("communicator", 0U), row.at("path"), row.value("algorithm", ""),
                                    row.at("reason"), numbers_of(row)});
  }
}

[[noreturn]] void refuse_empty(const Path& folder) {
  for (const Path& inner : fs::directory_iterator(folder)) {
    if (std::error_code ignored; fs::exists(inner / cli::summary_file, ignored))
      refuse("'{}' holds no results of its own; try '{}'", folder.string(), inner.string());
  }
  refuse("'{}' holds no results; name the --out folder of weir compare, run, bench, traffic or sweep{}",
         folder.string(),
         fs::exists(folder / fmt::format("{}.partial", cli::profile_file))
             ? ". Its run is still going on, or weir itself was killed"
             : "");
}

}  // namespace

double figure_of(const std::map<std::string, double>& figures, const std::string& name) {
  const auto found = figures.find(name);
  return found == figures.end() ? NAN : found->second;
}

std::string Setting::key(const std::string& name) const { return keys.contains(name) ? keys.at(name) : ""; }

std::string Setting::program() const { return command.empty() ? "" : Path(command[0]).filename().string(); }

double Run::calls_on(std::string_view path) const {
  double calls = 0;
  for (const Collective& row : collectives) calls += row.path == path ? row.calls : 0;
  return calls;
}

std::optional<double> Run::free_seconds() const { return profile ? profile->free_seconds : std::nullopt; }

std::string name_of(Kind kind) {
  constexpr std::array names{"compare", "run", "bench", "traffic", "sweep"};
  return names.at(static_cast<std::size_t>(kind));
}

const Run* Results::finished(std::string_view mode) const {
  const auto found = std::ranges::find(runs, mode, &Run::mode);
  return found == runs.end() || found->exit_status != 0 ? nullptr : &*found;
}

Results read_results(const Path& folder) {
  if (!fs::is_directory(folder))
    refuse("'{}' {}", folder.string(), fs::exists(folder) ? "is a file; name its folder" : "does not exist");
  Results results;
  results.folder = folder;
  if (fs::exists(folder / cli::comparison_file)) {
    read_document(folder / cli::comparison_file, [&](const Json& all) { read_comparison(all, results); });
  } else if (fs::exists(folder / cli::summary_file)) {
    add_run(folder, results);
    static_cast<Setting&>(results) = results.runs.front();
    if (fs::exists(folder / cli::bench_file))
      read_document(folder / cli::bench_file, [&](const Json& all) { read_benchmark(all, results); });
  } else if (fs::exists(folder / "sweep.json")) {
    results.kind = Kind::sweep;
  } else {
    refuse_empty(folder);
  }
  return results;
}

}  // namespace weir::report
