// The machine that a run simulates. Each member is one key of a platform file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "congestion/keys.hpp"
#include "driver/abi/units.hpp"
#include "hw/configuration.hpp"
#include "rtl-sim/platform/sharp_keys.hpp"

namespace weir {

namespace design {
struct Design;
}

using namespace std::chrono_literals;

inline constexpr unsigned max_hosts = 65536;

enum class TopologyKind : std::uint8_t { fat_tree, torus, dragonfly, graph };

// A count of 0 and an empty shape mean "sized to fit the ranks".
struct TopologyKeys {
  TopologyKind kind = TopologyKind::fat_tree;
  unsigned hosts = 0;
  unsigned levels = 0;            // fat tree
  unsigned oversubscription = 1;  // fat tree: hosts of a leaf to each of its uplinks
  unsigned dimensions = 2;        // torus, when it has no shape
  std::vector<unsigned> shape;    // torus: its sides; dragonfly: groups, switches a group, hosts a switch
  std::string file;               // graph
  std::string down;               // switches and links that are out of service
};

struct LinkKeys {
  Picoseconds latency = 100ns;  // rounded up to whole cycles
  double packet_error_rate = 0;
};

struct SwitchKeys {
  std::string configuration = "standard";               // as design::as_line() gives it
  unsigned ports = 0, flit_bits = 0, buffer_flits = 0;  // 0 is the configuration's
  Picoseconds cycle{5120};
  unsigned groups = 0;   // entries that the manager may use; 0 is all
  unsigned windows = 0;  // the same for the windows of a port
  std::string model;     // a Verilated switch to load in place of the configuration's own
};

struct NicKeys {
  Picoseconds latency = 166ns;  // between host and link, each way
  Picoseconds gap = 10ns;       // between the starts of two messages
};

struct HostKeys {
  Picoseconds overhead = 60ns;  // to post a message or a collective, and again to take its event
  Picoseconds poll = 20ns;
  Picoseconds clock_read = 5ns;
  double copy_bandwidth = 20e9;  // bytes a second
  double reduce_bandwidth = 20e9;
  double compute_scale = 1;
  Picoseconds compute_floor = 4us;     // shorter bursts count as zero
  Picoseconds shared_latency = 150ns;  // of a message between two ranks of a host
  double noise = 0;                    // the share of a rank's time that the operating system takes
  Picoseconds noise_length = 25us;     // of one such detour
};

struct ManagerKeys {
  Picoseconds latency = 2us;       // of the management network, each way
  Picoseconds write_time = 100ns;  // for one register of a switch
  Picoseconds idle_time = 100us;   // after which a group may be taken over
  unsigned retry_calls = 64;       // that a refused group makes before it asks again
};

struct CollectivesKeys {
  std::string rules;  // the MPI library's to understand
};

enum class Engine : std::uint8_t { fast, rtl, check };
inline constexpr std::array<std::string_view, 3> engine_names{"fast", "rtl", "check"};

struct RunKeys {
  Engine engine = Engine::fast;
  std::uint64_t stuck_polls = 10'000'000;  // empty polls of all ranks together, with nothing in flight
  Picoseconds pass_over_after = 1s;        // wall-clock time
};

struct Platform {
  TopologyKeys topology;
  LinkKeys link;
  SwitchKeys switches;
  NicKeys nic;
  HostKeys host;
  congestion::Keys congestion;
  ManagerKeys manager;
  CollectivesKeys collectives;
  SharpKeys sharp;
  RunKeys run;

  [[nodiscard]] const hw::Configuration& configuration() const;

  // The configuration with the keys that change it.
  [[nodiscard]] design::Design design() const;

  // The same as it is simulated: the fast engine's route tables grow as they must.
  [[nodiscard]] hw::Configuration shape() const;

  // Whether the RTL runs, or the shape is one for which the fast engine is tested against it.
  [[nodiscard]] bool is_checked_against_rtl() const;
};

}  // namespace weir
