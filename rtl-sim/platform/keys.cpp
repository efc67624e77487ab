#include "rtl-sim/platform/keys.hpp"

#include <algorithm>

#include "rtl-sim/design/design.hpp"
#include "rtl-sim/platform/fields.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::platform {
namespace {

constexpr Picoseconds shortest_cycle{100};

constexpr std::string_view chosen = "design";
constexpr std::string_view assumed = "assumed";
constexpr std::string_view tuned = "tuned";
constexpr std::string_view of_sharp3 = "as in `weir info --print sharp3`";
constexpr std::string_view fitted =
    "fitted, so that MPICH's 8 B allreduce on 128 hosts takes the 6.01 us of Graham et al., COMHPC 2016";

std::string shorter_than_a_cycle(const Platform& platform, const Value& value) {
  const Picoseconds time = parse_time(std::get<std::string>(value), 0s, Picoseconds::max());
  if (time >= platform.switches.cycle) return "";
  return fmt::format("is less than one switch.cycle; give at least {}", format_time(platform.switches.cycle));
}

template <unsigned hw::Configuration::*Most>
std::string beyond_configuration(const Platform& platform, const Value& value) {
  const unsigned most = platform.shape().*Most;
  if (std::get<std::uint64_t>(value) <= most) return "";
  return fmt::format("is more than the {} switch has; give 0 to {}", platform.shape().name, most);
}

std::string missing(const Platform& /*platform*/, const Value& value) {
  const auto& name = std::get<std::string>(value);
  return name.empty() || (std::filesystem::exists(name) && !std::filesystem::is_directory(name))
             ? ""
             : "is not a file";
}

std::string too_few_ports(const Platform& platform, const Value& /*value*/) {
  return platform.shape().ports >= 2 ? "" : "is too few; give 2 or more";
}

std::string odd_width(const Platform& platform, const Value& /*value*/) {
  const unsigned bits = platform.shape().flit_bits;
  return bits >= 256 && bits % 128 == 0
             ? design::custom_fault(platform.design())
             : "cannot hold a header and whole elements; give a multiple of 128 from 256";
}

std::string small_buffer(const Platform& platform, const Value& /*value*/) {
  const hw::Configuration shape = platform.shape();
  const unsigned least = shape.vcs * (shape.packet_flits + 2) + 1;
  return shape.buffer_flits >= least
             ? ""
             : fmt::format("leaves a virtual channel no room for a packet; give at least {}", least);
}

std::string unusable_model(const Platform& platform, const Value& value) {
  if (std::string fault = missing(platform, value); !fault.empty()) return fault;
  if (platform.switches.model.empty() || platform.run.engine != Engine::fast) return "";
  return "is RTL, which the fast engine does not run; add --engine rtl or --engine check";
}

std::string lacks_rtl(const Platform& platform, const Value& /*value*/) {
  if (platform.run.engine == Engine::fast) return "";
  const std::string fault = design::rtl_fault(platform.shape());
  if (fault.empty()) return "";
  if (platform.sharp.in_force) return "has no RTL with the slots of a SHArP-like mode; use fast";
  return fmt::format("cannot build this switch: {}; use fast", fault);
}

std::string lacks_marks(const Platform& platform, const Value& /*value*/) {
  if (platform.run.engine == Engine::fast || platform.congestion.scheme < congestion::SchemeKind::dcqcn)
    return "";
  return "needs switches that mark packets, which the RTL does not; use --engine fast";
}

std::string below_kmin(const Platform& platform, const Value& /*value*/) {
  const double least = platform.congestion.dcqcn_kmin;
  return platform.congestion.dcqcn_kmax >= least
             ? ""
             : fmt::format("is below congestion.dcqcn_kmin; give at least {}", least);
}

std::string no_segment(const Platform& platform, const Value& /*value*/) {
  if (platform.sharp.payload % 16 != 0) return "would cut elements in two; give a multiple of 16";
  const unsigned most = platform.shape().packet_bytes;
  if (!platform.sharp.in_force || platform.sharp.payload <= most) return "";
  return fmt::format("is more than a packet of this switch holds; set it to at most {}", most);
}

constexpr Rule a_segment{"a multiple of 16 that fits a packet", no_segment};
constexpr Rule can_mark{"", lacks_marks};
constexpr Rule above_kmin{"at least dcqcn_kmin", below_kmin};
constexpr Rule enough_ports{"not 1", too_few_ports};
constexpr Rule whole_elements{"a multiple of 128 from 256", odd_width};
constexpr Rule room_for_packets{"a packet for each virtual channel", small_buffer};
constexpr Rule a_model{"", unusable_model};
constexpr Rule can_simulate{"", lacks_rtl};
constexpr Rule a_cycle{"at least switch.cycle", shorter_than_a_cycle};
constexpr Rule exists{"", missing};
template <unsigned hw::Configuration::*Most>
constexpr Rule within{"within switch.configuration", beyond_configuration<Most>};

unsigned largest(unsigned hw::Configuration::*parameter) {
  return std::ranges::find(design::parameters(), parameter, &design::Parameter::member)->most;
}

// A file is read at once and kept as its keys, so that a run's results need no other file.
Field configuration() {
  const auto set = [](Platform& platform, std::string_view text, const std::filesystem::path& folder) {
    platform.switches.configuration = design::as_line(design::read_design(text, folder));
  };
  return {"choice", "standard, full, tiny, a TOML file, or its keys in braces", set,
          [](const Platform& platform) { return Value(platform.switches.configuration); }};
}

std::vector<Key> make_keys() {
  using Switch = hw::Configuration;
  using Control = congestion::Keys;
  const Words collectives(hw::collective_names.begin(), hw::collective_names.end());
  Words types(hw::element_type_names.begin(), hw::element_type_names.end());
  types.emplace_back("complex");
  return {
      {"topology.kind",
       choice<TopologyKind>(&TopologyKeys::kind, {"fat-tree", "torus", "dragonfly", "graph"}), chosen,
       "How the switches are wired"},
      {"topology.hosts", count(&TopologyKeys::hosts, "hosts", 0, max_hosts), chosen,
       "Hosts that the network is sized for; 0 fits the ranks", within<&Switch::hosts>},
      {"topology.levels", count(&TopologyKeys::levels, "levels", 0, 3), chosen,
       "Fat tree: levels of switches; 0 is the fewest that fit"},
      {"topology.oversubscription", count(&TopologyKeys::oversubscription, "ratio", 1, hw::max_ports - 1),
       chosen, "Fat tree: hosts of a leaf to each of its uplinks"},
      {"topology.dimensions", count(&TopologyKeys::dimensions, "dimensions", 1, 3), chosen,
       "Torus: its dimensions, when it has no shape"},
      {"topology.shape", sides(&TopologyKeys::shape), chosen,
       "Torus: its sides. Dragonfly: groups x switches a group x hosts a switch. Empty fits the hosts"},
      {"topology.file", file(&TopologyKeys::file), chosen, "Graph: the file that lists its links", exists},
      {"topology.down", text(&TopologyKeys::down, "names with commas, or empty", 32768), chosen,
       "Switches and links that are out of service, as in spine0, leaf3:8"},

      {"link.latency", duration(&LinkKeys::latency, shortest_cycle, 100us), chosen,
       "Of every link, each way; rounded up to whole cycles", a_cycle},
      {"link.packet_error_rate", factor(&LinkKeys::packet_error_rate, 0, 0.5), chosen,
       "Chance that a packet must be sent again on a link"},

      {"switch.configuration", configuration(), chosen, "Which switch is built"},
      {"switch.ports", count(&SwitchKeys::ports, "ports", 0, hw::max_ports), chosen,
       "Ports of a switch; 0 is the configuration's", enough_ports},
      {"switch.flit_bits", count(&SwitchKeys::flit_bits, "bits", 0, 8192), chosen,
       "Width of links and ALUs, which with switch.cycle sets the link rate; 0 is the configuration's",
       whole_elements},
      {"switch.buffer_flits", count(&SwitchKeys::buffer_flits, "flits", 0, 65535), chosen,
       "Router buffer of one input; 0 is the configuration's", room_for_packets},
      {"switch.cycle", duration(&SwitchKeys::cycle, shortest_cycle, 1us), chosen,
       "Clock period. A link carries one flit a cycle, so this sets the link rate"},
      {"switch.groups", count(&SwitchKeys::groups, "entries", 0, largest(&Switch::groups)), chosen,
       "Entries of a switch's group table that may be used; 0 is all", within<&Switch::groups>},
      {"switch.windows", count(&SwitchKeys::windows, "windows", 0, largest(&Switch::windows)), chosen,
       "Stream windows of a port that may be used; 0 is all", within<&Switch::windows>},
      {"switch.model", file(&SwitchKeys::model), chosen,
       "A Verilated switch to load in place of the configuration's own; the fast engine takes none", a_model},

      {"nic.latency", duration(&NicKeys::latency, shortest_cycle, 1ms), fitted,
       "Between host and link, each way", a_cycle},
      {"nic.gap", duration(&NicKeys::gap, 0s, 1ms), assumed, "Between the starts of two messages"},

      {"host.overhead", duration(&HostKeys::overhead, 0s, 1ms), assumed,
       "To post a message or a collective, and again to take its event"},
      {"host.poll", duration(&HostKeys::poll, 1ns, 1ms), assumed, "A poll that finds nothing"},
      {"host.clock_read", duration(&HostKeys::clock_read, 1ns, 1ms), assumed, "A read of any clock"},
      {"host.copy_bandwidth", bandwidth(&HostKeys::copy_bandwidth, 1e6, 1e14), assumed,
       "Of copies inside MPI"},
      {"host.reduce_bandwidth", bandwidth(&HostKeys::reduce_bandwidth, 1e6, 1e14), assumed,
       "Of reductions on a host"},
      {"host.compute_scale", factor(&HostKeys::compute_scale, 0, 1000), chosen,
       "Simulated time for each unit of CPU time outside MPI"},
      {"host.compute_floor", duration(&HostKeys::compute_floor, 0s, 1s), chosen,
       "Shorter bursts of compute cannot be measured and count as zero"},
      {"host.shared_latency", duration(&HostKeys::shared_latency, 0s, 1ms), assumed,
       "Of a message between two ranks of a host; at least two cycles count"},
      {"host.noise", factor(&HostKeys::noise, 0, 0.5), chosen,
       "Share of a rank's time that the operating system takes, in detours at random moments"},
      {"host.noise_length", duration(&HostKeys::noise_length, 100ns, 1s), assumed, "Of one such detour"},

      {"congestion.scheme",
       choice<congestion::SchemeKind>(&Control::scheme,
                                      {congestion::scheme_names.begin(), congestion::scheme_names.end()}),
       chosen, "How flows get their rates; none leaves it to the links' credits", can_mark},
      {"congestion.headroom", factor(&Control::headroom, 0, 0.5), chosen,
       "maxmin: share of each link that is given to no flow"},
      {"congestion.run_ahead", factor(&Control::run_ahead, 0, 16), chosen,
       "maxmin: the longest message that may leave ahead of its rate, in router buffers; 0 is strict "
       "max-min"},
      {"congestion.dcqcn_kmin", factor(&Control::dcqcn_kmin, 0, 256), tuned,
       "Queue from which packets may be marked, in router buffers"},
      {"congestion.dcqcn_kmax", factor(&Control::dcqcn_kmax, 0, 256), tuned,
       "Queue from which all packets are marked, in router buffers", above_kmin},
      {"congestion.dcqcn_pmax", factor(&Control::dcqcn_pmax, 0, 1), tuned,
       "Chance of a mark just below dcqcn_kmax"},
      {"congestion.dcqcn_cut_interval", duration(&Control::dcqcn_cut_interval, 0s, 1s), tuned,
       "Least time between two cuts of a rate"},
      {"congestion.dcqcn_timer", duration(&Control::dcqcn_timer, 1us, 1s), tuned,
       "Between two increases of a rate, and two updates of alpha"},
      {"congestion.dcqcn_increase", factor(&Control::dcqcn_increase, 1e-6, 1), tuned,
       "Additive increase, as a share of the link; the hyper increase is ten times that"},
      {"congestion.dcqcn_window", factor(&Control::dcqcn_window, 0, 100), tuned,
       "Most in flight, in round trips of the longest route at link rate; 0 is no limit, as first published"},
      {"congestion.hpcc_utilisation", factor(&Control::hpcc_utilisation, 0.1, 2), tuned,
       "Of a link, that HPCC aims at"},
      {"congestion.hpcc_round_trips", factor(&Control::hpcc_round_trips, 0.5, 100), tuned,
       "HPCC's base time, which sets its largest window, in round trips of the longest route"},
      {"congestion.hpcc_increase", count(&Control::hpcc_increase, "bytes", 1, 1 << 20), tuned,
       "Additive increase of a window"},

      {"manager.latency", duration(&ManagerKeys::latency, shortest_cycle, 1s), assumed,
       "Of the management network, each way", a_cycle},
      {"manager.write_time", duration(&ManagerKeys::write_time, 0s, 1ms), assumed,
       "To write one register of a switch; rounded up to one or more cycles"},
      {"manager.idle_time", duration(&ManagerKeys::idle_time, 0s, 1h), chosen,
       "Without a collective, after which a group may be taken over"},
      {"manager.retry_calls", count(&ManagerKeys::retry_calls, "calls", 1, 1'000'000'000), chosen,
       "That a refused group makes on the hosts before it asks again"},

      {"collectives.rules",
       text(&CollectivesKeys::rules, "rules such as 'allreduce :4K multiplying radix=4; bcast switch'",
            32768),
       chosen, "Overrides the choice of path and algorithm, by collective and size"},

      {"sharp.collectives", subset(&SharpKeys::collectives, collectives), of_sharp3,
       "SHArP-like modes: what may be offloaded at any size"},
      {"sharp.streamed_collectives", subset(&SharpKeys::streamed_collectives, collectives), of_sharp3,
       "What may be offloaded only on a streaming tree"},
      {"sharp.operators",
       subset(&SharpKeys::operators, {hw::operator_names.begin(), hw::operator_names.end()}), of_sharp3,
       "Operators that may be offloaded, if the switch has them too"},
      {"sharp.types", subset(&SharpKeys::types, types), of_sharp3, "The same for types"},
      {"sharp.payload", size(&SharpKeys::payload, 16, 4096), of_sharp3,
       "Of one low-latency operation; a longer vector is pipelined", a_segment},
      {"sharp.outstanding", count(&SharpKeys::outstanding, "operations", 1, 64), of_sharp3,
       "Low-latency operations that a group may have under way"},
      {"sharp.streams_from", size(&SharpKeys::streams_from, 0, 1 << 30), of_sharp3,
       "Shortest vector that takes a streaming tree; 0 is none"},
      {"sharp.streams_a_switch", count(&SharpKeys::streams_a_switch, "trees", 0, 65535), of_sharp3,
       "Streaming trees that may cross a switch at once; 0 is no limit"},
      {"sharp.streams_a_port", count(&SharpKeys::streams_a_port, "trees", 0, 65535), of_sharp3,
       "The same for a port, which has at most switch.windows"},
      {"sharp.trees", count(&SharpKeys::trees, "trees", 0, 65535), of_sharp3,
       "Groups in the whole network at once; 0 is no limit"},
      {"sharp.streaming_trees", count(&SharpKeys::streaming_trees, "trees", 0, 65535), of_sharp3,
       "The same for those that stream"},
      {"sharp.offloads_up_to", size(&SharpKeys::offloads_up_to, 0, 1ULL << 40), of_sharp3,
       "Longest vector that is offloaded even where the hosts would be faster; 0 is none"},
      {"sharp.latency", duration(&SharpKeys::latency, 0s, 1ms), of_sharp3,
       "For which a NIC holds back each offloaded collective"},
      {"sharp.gap", duration(&SharpKeys::gap, 0s, 1ms), of_sharp3,
       "Between the starts of two low-latency operations of a group"},

      {"run.engine", choice<Engine>(&RunKeys::engine, {engine_names.begin(), engine_names.end()}), chosen,
       "How switches are simulated: packet by packet, as Verilated RTL, or both and compared", can_simulate},
      {"run.stuck_polls", long_count(&RunKeys::stuck_polls, "polls", 1, 1'000'000'000'000), chosen,
       "Empty polls of all ranks together, with nothing in flight, that end a run as stuck"},
      {"run.pass_over_after", duration(&RunKeys::pass_over_after, 1ms, 1h), chosen,
       "Wall-clock time after which a rank that is blocked outside Weir is passed over"},
  };
}

}  // namespace

std::string Key::text(const Platform& platform) const {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, field.get(platform));
}

std::string Key::valid() const {
  return rule.text.empty() ? field.valid : fmt::format("{}, {}", field.valid, rule.text);
}

const std::vector<Key>& keys() {
  static const std::vector<Key> table = make_keys();
  return table;
}

const Key& find_key(std::string_view name) {
  const std::string typed = lower_case(trimmed(name));
  const auto found = std::ranges::find(keys(), typed, &Key::name);
  if (found != keys().end()) return *found;

  Words all;
  for (const Key& key : keys()) all.push_back(key.name);
  const std::string_view meant = nearest(typed, all);
  const std::string_view like = meant.empty() ? typed : meant;
  const std::string section = fmt::format("{}.", like.substr(0, like.find('.')));
  Words neighbours = all;
  std::erase_if(neighbours, [&](std::string_view key) { return !key.starts_with(section); });
  refuse("unknown key '{}'{}; valid keys include {}. `weir info` explains them all", name,
         suggestion(typed, all), listed(neighbours.empty() ? all : neighbours));
}

}  // namespace weir::platform
