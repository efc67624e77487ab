// One member's view of what its group holds in the switches. Every member passes the same collectives through
// it and hears the same answers, so all of them start or refuse each collective alike.
#pragma once

#include <optional>

#include "driver/manager/protocol.hpp"

namespace weir::sim {

class Lease {
 public:
  struct Verdict {
    enum class Kind : std::uint8_t { wait, ask, start, refuse };
    Kind kind;
    manager::Ask ask{};     // to send
    bool windowed = false;  // if it starts
    abi::Status refusal = abi::Status::ok;
    std::uint64_t refused_until = 0;
  };

  // What to do with the member's next collective. After `wait` or `ask`, try again when a notice has come.
  Verdict admit(const abi::Collective& collective, const hw::Configuration& shape);

  void hear(const manager::Answer& answer);
  void hear(const manager::Recall& /*recall*/) { recalled_ = true; }
  void hear(const manager::Resume& resume);

  // In the member's own switch, while the group holds one.
  [[nodiscard]] std::optional<std::uint16_t> entry() const {
    return holding_ == manager::Holding::nothing ? std::nullopt : std::optional(entry_);
  }

  // Of a SHArP-like baseline. They come with the first Answer.
  [[nodiscard]] const std::optional<manager::Terms>& terms() const { return terms_; }

 private:
  [[nodiscard]] manager::Appetite appetite(const hw::Signature& signature,
                                           const hw::Configuration& shape) const;

  std::optional<manager::Terms> terms_;
  manager::Holding holding_ = manager::Holding::nothing;
  std::uint16_t entry_ = 0;
  std::uint64_t no_entry_until_ = 0, no_window_until_ = 0;
  std::optional<manager::Ask> asking_;
  bool recalled_ = false;
};

}  // namespace weir::sim
