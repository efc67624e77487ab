#include "cli/hw/fitting.hpp"

#include <bit>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/compare/runner.hpp"
#include "cli/machine.hpp"
#include "cli/operators.hpp"
#include "cli/profile/options.hpp"
#include "rtl-sim/design/twin.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;
using design::Design;
using Shape = hw::Configuration;

std::map<std::string, std::uint64_t> offloaded_calls(const Json& summary) {
  std::map<std::string, std::uint64_t> calls;
  for (const Json& row : summary.at("collectives")) {
    if (row.at("path") == "switch") calls[row.at("name")] += row.at("calls").get<std::uint64_t>();
  }
  return calls;
}

unsigned bit_of(const std::string& name, std::span<const std::string_view> names) {
  return 1U << choose(name, {names.begin(), names.end()});
}

RunOptions usable_run(const fs::path& results) {
  if (!fs::exists(results / summary_file)) return recorded_run(results);  // which says what else it is
  const Json recorded = Json::parse(std::ifstream(results / summary_file));
  if (recorded.contains("traffic") || fs::exists(results / bench_file))
    refuse("'{}' is of weir bench or weir traffic; name the --out folder of weir run", results.string());
  if (recorded.at("exit_status") != 0) refuse("the run ended early, so it does not show all that it needs");
  if (recorded.at("network").value("sharp_limits", false))
    refuse("the run had SHArP's limits, for which there is no RTL; record it with --collectives auto");
  if (!recorded.at("fabric").contains("reductions"))
    refuse("the summary does not say what the switches computed; record the run again");
  if (recorded.at("fabric").at("groups_installed") == 0)
    refuse("the run offloaded nothing; record it with --collectives auto or switch");
  return recorded_run(results);
}

// The values below `limit` from 1, each `factor` times the last or, without one, the next.
std::vector<unsigned> values_below(unsigned limit, unsigned factor = 0) {
  std::vector<unsigned> values;
  for (unsigned value = 1; value < limit; value = factor == 0 ? value + 1 : value * factor)
    values.push_back(value);
  return values;
}

class Fitter {
 public:
  Fitter(const fs::path& results, double tolerance) : tolerance_(tolerance), run_(usable_run(results)) {
    const Json recorded = Json::parse(std::ifstream(results / summary_file));
    use_ = recorded.at("fabric");
    offloaded_ = offloaded_calls(recorded);
    if (design::edited_rtl().empty()) run_.machine.assignments.emplace_back("run.engine=fast");
    run_.out = runner_.scratch() / "run";
    run_.overwrite = true;
  }

  std::vector<Alternative> fit() {
    const Platform platform = Machine(run_.machine).platform;
    Design design = platform.design();
    if (const std::string fault = design::rtl_fault(design.shape); !fault.empty())
      refuse("the run's switch has no RTL: {}", fault);
    found_.push_back(simulate("as run", design, run_));

    keep_arithmetic(design);
    keep_custom_operators(design);
    list("arithmetic", design);
    design.shape.groups = std::max(use_.at("group_entries").get<unsigned>(), 1U);
    if (platform.switches.windows != 0) design.shape.windows = platform.switches.windows;
    for (const auto member : {&Shape::ports, &Shape::vcs})
      take_first(design, member, values_below(design.shape.*member));
    for (const auto member : {&Shape::windows, &Shape::group_slots, &Shape::slot_bytes, &Shape::window_slots,
                              &Shape::packet_bytes, &Shape::buffer_flits})
      take_first(design, member, values_below(design.shape.*member, 2));
    design.shape.hosts = std::bit_ceil(std::max<unsigned>(network_with(design).value().hosts.size(), 2));
    list("tables", design);

    const unsigned had = design.shape.uplinks;
    std::vector<unsigned> more_uplinks;
    for (unsigned count = design.shape.ports - 2; count > had; --count) more_uplinks.push_back(count);
    take_first(design, &Shape::uplinks, more_uplinks);
    if (design.shape.uplinks != had) list("uplinks", design);

    while (found_.back().objection.empty()) {
      design.shape.flit_bits /= 2;
      design.shape.buffer_flits *= 2;  // as many bytes
      design::derive(design.shape);
      if (!network_with(design)) break;
      list(fmt::format("{} bits", design.shape.flit_bits), design);
    }
    return found_;
  }

 private:
  void keep_arithmetic(Design& design) const {
    design.shape.operators = bit_of("bit_or", hw::operator_names);
    design.shape.types = 0;
    for (const Json& reduction : use_.at("reductions")) {
      if (reduction.at("type") == "custom") continue;
      design.shape.operators |= bit_of(reduction.at("operator"), hw::operator_names);
      design.shape.types |= bit_of(reduction.at("type"), hw::element_type_names);
    }
  }

  // The program may still bind one that no switch computed.
  void keep_custom_operators(Design& design) {
    const Json& reductions = use_.at("reductions");
    std::vector<design::CustomOperator> kept;
    for (const design::CustomOperator& custom : design.custom) {
      const Json used{{"operator", custom.name}, {"type", "custom"}};
      if (std::find(reductions.begin(), reductions.end(), used) != reductions.end()) {
        kept.push_back(custom);
      } else if (const std::string word = design::as_word(custom); word != custom.name) {
        add_host_operator(run_, word);
        fmt::print(stderr, "weir: no switch computed {}; a program that binds it will need --operator {}\n",
                   custom.name, word);
      }
    }
    design.set_custom(kept);
  }

  // The first of the values that will do, if any does.
  void take_first(Design& design, unsigned Shape::*member, const std::vector<unsigned>& values) {
    Design smaller = design;
    for (const unsigned value : values) {
      smaller.shape.*member = value;
      design::derive(smaller.shape);
      // More switches are not less hardware.
      const std::optional<manager::Network> network = network_with(smaller);
      if (!network || network->switches.size() > found_.front().switches) continue;
      const auto parameter = std::ranges::find(design::parameters(), member, &design::Parameter::member);
      if (!judge(fmt::format("{} = {}", parameter->name, value), smaller).objection.empty()) continue;
      design = smaller;
      return;
    }
  }

  void list(const std::string& name, Design& design) {
    design.rename(name);
    found_.push_back(judge(name, design));
  }

  [[nodiscard]] RunOptions run_with(const Design& design) const {
    RunOptions run = run_;
    std::vector<std::string>& keys = run.machine.assignments;
    for (const std::string key : {"ports", "flit_bits", "buffer_flits", "groups", "windows"})
      keys.push_back("switch." + key + "=0");
    keys.insert(keys.end(), {"switch.model=", "switch.configuration=" + design::as_line(design)});
    return run;
  }

  // None if the switch cannot be built, or the topology cannot be built of it.
  [[nodiscard]] std::optional<manager::Network> network_with(const Design& design) const try {
    return Machine(run_with(design).machine).network;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }

  Alternative simulate(const std::string& name, const Design& design, const RunOptions& run) {
    fmt::print(stderr, "weir: simulating: {}\n", name);
    if (const int status = runner_.run(run, true); status != 0) {
      throw std::runtime_error(
          fmt::format("the program ended with status {}. It needs the folder, the variables and the input of "
                      "its first run",
                      status));
    }
    const Json summary = Json::parse(std::ifstream(run.out / summary_file));
    Alternative tried{name, design, summary.at("network").at("switches"), summary.at("simulated_seconds")};
    std::map<std::string, std::uint64_t> offloaded = offloaded_calls(summary);
    for (const auto& [collective, calls] : offloaded_) {
      if (offloaded[collective] < calls)
        tried.objection = fmt::format("offloads fewer calls of {}", collective);
    }
    const Json& replay = summary.at("replay");
    if (summary.at("deterministic") == false || (!replay.is_null() && replay.at("fit") == "diverged"))
      tried.objection = "the run did not repeat, so its time cannot be compared";
    return tried;
  }

  Alternative judge(const std::string& name, const Design& design) {
    Alternative tried = simulate(name, design, run_with(design));
    if (tried.objection.empty() && tried.seconds > found_.front().seconds * (1 + tolerance_))
      tried.objection = "slower";
    return tried;
  }

  double tolerance_;
  RunOptions run_;
  Json use_;
  std::map<std::string, std::uint64_t> offloaded_;
  const ResultsFolder nowhere_{RunOptions{}};
  Runner runner_{nowhere_};
  std::vector<Alternative> found_;
};

}  // namespace

std::vector<Alternative> fit_switches(const fs::path& results, double tolerance) try {
  return Fitter(results, tolerance).fit();
} catch (const Json::exception& error) {
  refuse("'{}' is not a run's summary: {}", (results / summary_file).string(), error.what());
}

}  // namespace weir::cli
