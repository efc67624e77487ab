#include "cli/waves.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "cli/streams.hpp"
#include "driver/abi/notices.hpp"
#include "rtl-sim/engines/build_model.hpp"
#include "rtl-sim/engines/replay.hpp"
#include "rtl-sim/engines/wave_file.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

constexpr Picoseconds latest = abi::end_of_time / 2;

std::pair<Picoseconds, Picoseconds> parse_window(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == text.npos) refuse("'{}' is not two simulated times, as in 10us:12us", text);
  const auto time = [](std::string_view part, Picoseconds open) {
    return trimmed(part).empty() ? open : trimmed(part) == "0" ? Picoseconds{} : parse_time(part, {}, latest);
  };
  const std::pair window(time(text.substr(0, colon), {}), time(text.substr(colon + 1), latest));
  if (window.second <= window.first) refuse("'{}' does not end after it starts", text);
  return window;
}

// "leaf0 to leaf15, spine0 to spine7": the ends of each run of names that differ only in their numbers.
std::string names_in_short(const manager::Network& network) {
  constexpr std::size_t most_runs = 8;
  const auto letters = [](std::string name) {
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return name;
  };
  std::vector<std::string> runs;
  for (auto first = network.switches.begin(); first != network.switches.end() && runs.size() <= most_runs;) {
    const auto end = std::find_if(first, network.switches.end(), [&](const manager::Switch& other) {
      return letters(other.name) != letters(first->name);
    });
    runs.push_back(runs.size() == most_runs ? "..."
                   : end == first + 1       ? first->name
                                            : first->name + " to " + (end - 1)->name);
    first = end;
  }
  return listed(Words(runs.begin(), runs.end()));
}

// Arrays of more than 64 entries are the memories, which would swamp the file.
const sim::SwitchModel& tracing_model(const design::Design& design, const sim::WaveFile& file) {
  const std::string library =
      sim::build_model(design, {.verilator_flags = {"--trace-fst", "--trace-structs", "--no-trace-params",
                                                    "--trace-max-width", "4096", "--trace-max-array", "64"},
                                .sources = {data_folder() / "hw/rtl/waves.vlt"},
                                .runtime_files = {"verilated_fst_c.cpp"},
                                .compiler_flags = {"-DVM_TRACE=1", "-lz"}});
  const sim::SwitchModel& model = sim::load_switch_model(design.shape, library);
  *static_cast<sim::WaveFile*>(dlsym(dlopen(library.c_str(), RTLD_NOW), "weir_switch_waves")) = file;
  return model;
}

}  // namespace

void add_wave_options(Command& command, RunOptions& run) {
  command.option("--waves", "SWITCH",
                 "Writes SWITCH.fst, a waveform of a switch such as leaf0, or of rank:5's",
                 [&](const auto& text) {
                   if (text.empty()) refuse("the switch's name is empty");
                   run.waves.of = text;
                 });
  command.option("--window", "T0:T1", "The simulated times that it covers, such as 10us:12us (default: all)",
                 [&](const auto& text) { run.waves.window = parse_window(text); });
}

manager::SwitchId find_switch(const manager::Network& network, const std::string& name) {
  const auto found = std::ranges::find(network.switches, name, &manager::Switch::name);
  if (found != network.switches.end()) return found - network.switches.begin();
  if (constexpr std::string_view prefix = "rank:"; name.starts_with(prefix)) {
    const Rank rank = reading(
        name, [&] { return parse_count(name.substr(prefix.size()), 0, network.placement.size() - 1); });
    return network.hosts[network.placement[rank]].id;
  }
  refuse("there is no switch '{}'; this network has {}, and rank:N names the switch of rank N", name,
         names_in_short(network));
}

void require_rtl(const Machine& machine) {
  const hw::Configuration shape = machine.platform.design().shape;
  if (const std::string fault = design::rtl_fault(shape); !fault.empty())
    refuse("this switch has no RTL: {}", fault);
  if (machine.network.hosts.size() > shape.hosts) {
    refuse("the RTL's route table holds {} hosts, and this network has {}", shape.hosts,
           machine.network.hosts.size());
  }
  if (!machine.platform.switches.model.empty())
    refuse("this needs the RTL itself, not the library of switch.model");
}

std::string file_stem(const manager::Switch& target) {
  std::string stem = target.name;
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '-'; },
      '_');
  return stem;
}

Waves::Waves(const RunOptions& options, const Machine& machine) : cycle_(machine.platform.switches.cycle) {
  if (options.waves.of.empty()) {
    if (options.waves.window) refuse("--window needs --waves SWITCH, for the switch to trace");
    return;
  }
  const auto window = options.waves.window.value_or(std::pair(Picoseconds{}, latest));
  from_ = window.first;
  reading("--waves", [&] {
    switch_ = find_switch(machine.network, options.waves.of);
    require_rtl(machine);
    const manager::Switch& target = machine.network.switches[switch_];
    path_ = options.out / (file_stem(target) + ".fst");
    if (!options.overwrite && fs::exists(path_))
      refuse("'{}' exists; name a folder with --out, or add --overwrite", path_.string());
    // The writer would fail in silence.
    if (!std::ofstream(draft())) refuse("cannot write '{}': {}", path_.string(), std::strerror(errno));
    fs::remove(draft());

    const sim::WaveFile file{draft(), from_ / cycle_, sim::cycles_for(window.second, cycle_) - 1, cycle_};
    replay_ = std::make_unique<sim::Replay>(tracing_model(machine.platform.design(), file), target.name,
                                            file.last + 1);
  });
}

Waves::~Waves() {
  replay_.reset();
  std::error_code ignored;
  if (!path_.empty()) fs::remove(draft(), ignored);
}

sim::Recorders Waves::recorders() const {
  return replay_ ? sim::Recorders{{switch_, replay_.get()}} : sim::Recorders{};
}

std::vector<std::string> Waves::unfinished_files() const {
  return replay_ ? std::vector{draft(), draft() + ".hier"} : std::vector<std::string>{};
}

void Waves::finish(Picoseconds simulated) {
  if (!replay_) return;
  try {
    replay_->finish(sim::cycles_for(simulated, cycle_));
  } catch (const sim::EnginesDiffer&) {
    fs::rename(draft(), path_);
    throw;
  }
  const Picoseconds until = replay_->now() * cycle_;
  if (until <= from_) {
    return show(stderr, fmt::format("weir: no waves: the run ended at {}, before the window\n",
                                    readable_time(simulated)));
  }
  fs::rename(draft(), path_);
  show(stderr, fmt::format("weir: {} has the waves from {} to {}\n", path_.string(), readable_time(from_),
                           readable_time(until)));
}

}  // namespace weir::cli
