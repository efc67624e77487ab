#include "rtl-sim/nic/operation.hpp"

#include <algorithm>

namespace weir::sim {
namespace {

// Where a part of the vector lies within a segment.
struct Overlap {
  std::uint64_t begin, length;
};

Overlap overlap(const abi::Part& part, const Operation::Segment& segment) {
  const std::uint64_t begin = std::max(part.offset, segment.offset);
  const std::uint64_t end = std::min(part.offset + part.length, segment.offset + segment.length);
  return begin < end ? Overlap{begin - segment.offset, end - begin} : Overlap{0, 0};
}

}  // namespace

Operation::Operation(Host& host, const abi::Collective& command, InlineBytes inline_bytes)
    : command_(command),
      given_(command.gives.address == 0 ? DmaReader(std::move(inline_bytes))
                                        : DmaReader(host, command.gives.address, command.gives.length)),
      taken_(host, command.takes.address, command.takes.length) {
  command_.signature.serial = static_cast<std::uint8_t>(command.sequence);
}

Operation::Segment Operation::cut(std::uint64_t segment_bytes, const hw::Configuration& shape) {
  Segment segment{cut_, std::min(segment_bytes, command_.signature.length - cut_)};
  cut_ += segment.length;

  const Overlap gives = overlap(command_.gives, segment);
  if (gives.length != 0)
    segment.payload = given_.read(padded_size(shape, segment.length), gives.begin, gives.length);

  // When data only moves, what the host gives itself need not come back. If no one else takes it, it need not
  // leave.
  using enum hw::Collective;
  const hw::Collective kind = command_.signature.collective;
  const Overlap takes = overlap(command_.takes, segment);
  const bool has_one_taker = kind == gather || kind == scatter;
  const bool is_own = (has_one_taker || kind == allgather) && takes.length != 0 &&
                      takes.begin >= gives.begin && takes.begin + takes.length <= gives.begin + gives.length;
  segment.wants_result = takes.length != 0 && !is_own;
  segment.sends_payload = gives.length != 0 && !(is_own && has_one_taker && takes.length == gives.length);
  return segment;
}

bool Operation::stays_at_root(const Segment& segment) const {
  const hw::Signature& signature = command_.signature;
  if (signature.collective != hw::Collective::gather && signature.collective != hw::Collective::scatter)
    return false;
  const std::uint64_t block =
      (signature.collective == hw::Collective::gather ? command_.gives : command_.takes).length;
  return overlap({signature.root * block, block, 0}, segment).length == segment.length;
}

void Operation::finish(const Segment& segment, const Payload& result) {
  const Overlap takes = overlap(command_.takes, segment);
  if (takes.length == 0) return;
  if (const Payload& source = segment.wants_result ? result : segment.payload) {
    taken_.write({source.data() + takes.begin, takes.length});
  } else {
    taken_.write(std::vector<std::byte>(takes.length));  // no member gave anything here
  }
}

}  // namespace weir::sim
