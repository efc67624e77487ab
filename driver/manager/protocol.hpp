// What NICs and the fabric manager say to each other about groups. Messages between two parties stay in
// order.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "driver/abi/descriptors.hpp"
#include "driver/manager/members.hpp"
#include "driver/manager/network.hpp"
#include "driver/manager/terms.hpp"
#include "hw/configuration.hpp"

namespace weir::manager {

// What a group has in the switches of its tree. A window comes with an entry.
enum class Holding : std::uint8_t { nothing, entry, window };

// ---- From a NIC.

struct Joined {
  abi::GroupHandle group;
  std::uint64_t key;
  Members members;
};

// The member's next collective needs more than it knows the group to hold. It starts none until it is
// answered.
struct Ask {
  abi::GroupHandle group;
  std::uint64_t sequence;
  Holding need;
  bool wants_window;  // true also when the collective could do with an entry, but would be faster with a
                      // window

  // Of the collective, from a member that has heard no Terms. If there are any, they judge it anew.
  std::optional<hw::Signature> signature;

  void set(Appetite appetite) {
    need = appetite == Appetite::needs ? Holding::window : Holding::entry;
    wants_window = appetite != Appetite::none;
  }
};

// Answers Recall.
struct Activity {
  abi::GroupHandle group;
  std::uint64_t started;  // collectives that the member has ever started in the switches
  bool running;           // one of them is not done
  Picoseconds idle_for;
};

// Stands in for Activity if a Recall crosses it.
struct Left {
  abi::GroupHandle group;
  std::uint64_t started;
  bool broken;  // a mismatch may have left segments in the switches
};

using Request = std::variant<Joined, Ask, Activity, Left>;

// ---- From the manager.

// Answers Ask, alike for every member at this sequence number. If `holding` is less than the need, the
// collective is refused and the member learns only why. What was wanted and not given is not asked for before
// `ask_again_at`.
struct Answer {
  abi::GroupHandle group;
  Holding holding;
  std::uint16_t entry;  // in the member's own switch
  std::uint64_t ask_again_at;
  std::optional<Terms> terms;
};

// The member reports its Activity and starts no collective of the group until Resume.
struct Recall {
  abi::GroupHandle group;
};

struct Resume {
  abi::GroupHandle group;
  Holding keeps;  // at most
};

using Notice = std::variant<Answer, Recall, Resume>;

// The out-of-band network over which the manager works. It charges the time.
class ManagementNetwork {
 public:
  virtual ~ManagementNetwork() = default;
  virtual void write(SwitchId target, const hw::TableWrite& write) = 0;

  // Arrives after every earlier write has taken effect.
  virtual void notify(Rank member, const Notice& notice) = 0;
};

}  // namespace weir::manager
