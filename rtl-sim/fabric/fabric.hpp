// The simulated network: NICs, links, switches and the fabric manager, as SystemC processes.
#pragma once

#include <cstdio>
#include <map>
#include <memory>

#include "driver/manager/members.hpp"
#include "rtl-sim/fabric/counters.hpp"
#include "rtl-sim/nic/host.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

class Observer;
class Recorder;

using Recorders = std::map<manager::SwitchId, Recorder*>;

// None of this changes a simulated time.
struct Observation {
  bool links = false;  // and trees
  Observer* observer = nullptr;
  std::FILE* packet_log = nullptr;
  Recorders recorders;
};

struct SwitchModel;

// The RTL that a platform's engine runs, if any. The first call may have to build it.
const SwitchModel* prepare_model(const Platform& platform);

// Build it before sc_start(), once a process. Its processes act only at multiples of switch.cycle, and their
// order within one instant changes nothing. When nothing is in flight it has no pending event.
class Fabric {
 public:
  // `hosts` is indexed by rank. All that the arguments refer to must outlive the fabric.
  Fabric(const Platform& platform, const manager::Network& network, std::span<Host* const> hosts,
         const Observation& observation = {});
  ~Fabric();

  // The least time from a post to its effect in the fabric, and from there to an event's stamp.
  static Picoseconds lookahead(const Platform& platform, const manager::Network& network);

  // Takes a command that was posted less than the lookahead before the present time, and not before the
  // rank's last one. Throws std::invalid_argument if the command makes no sense.
  void submit(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes);

  // A Join whose members need not fit inline, for hosts within the simulator. They are not checked.
  void join(Rank rank, Picoseconds posted_at, const abi::Join& join, const manager::Members& members);

  // Whether the ranks' packets or management messages were under way in the last moments before the present
  // time. Between cycles the answer is the same on every run, whichever later commands have been submitted.
  [[nodiscard]] bool is_moving() const;

  // From when only background flows will be left, unless this is asked again before then and says otherwise.
  // Nothing, if the network has none, or if there is more to do for the ranks.
  [[nodiscard]] std::optional<Picoseconds> only_background_from() const;

  [[nodiscard]] FabricCounters counters() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace weir::sim
