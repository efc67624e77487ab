// One collective in a NIC: what the host gives is cut into segments, and results are put where it takes them.
#pragma once

#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/nic/dma.hpp"

namespace weir::sim {

class Operation {
 public:
  struct Segment {
    std::uint64_t offset = 0, length = 0;
    Payload payload;  // what the host gives, zeros elsewhere; null if nothing
    bool sends_payload = false, wants_result = false;
  };

  Operation(Host& host, const abi::Collective& command, InlineBytes inline_bytes);

  [[nodiscard]] const abi::Collective& command() const { return command_; }

  // The next segment, in order.
  Segment cut(std::uint64_t segment_bytes, const hw::Configuration& shape);
  [[nodiscard]] bool is_all_cut() const { return cut_ == command_.signature.length; }

  // Whether it lies in the root's own block of a gather or a scatter, so that no link carries it.
  [[nodiscard]] bool stays_at_root(const Segment& segment) const;

  // In the same order.
  void finish(const Segment& segment, const Payload& result);

  [[nodiscard]] bool faulted() const { return given_.faulted() || taken_.faulted(); }
  [[nodiscard]] Bytes inline_result() const { return taken_.kept(); }

 private:
  abi::Collective command_;
  DmaReader given_;
  DmaWriter taken_;
  std::uint64_t cut_ = 0;
};

}  // namespace weir::sim
