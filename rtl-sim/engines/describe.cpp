#include "rtl-sim/engines/describe.hpp"

#include <fmt/format.h>

#include "hw/configuration.hpp"

#include "hw/operators/codes.hpp"

namespace weir::sim {
namespace {

std::string describe(const hw::Bid& bid) {
  return fmt::format("{:.2f}% by link {}", 100. * bid.rate / hw::link_rate, bid.link);
}

std::string describe(const hw::Claim& claim) { return claim.counted ? describe(claim.bid) : "nothing"; }

std::string describe(const hw::LinkHeader& link, const hw::MessageHeader& message) {
  const auto end = [](unsigned host, unsigned function) {
    return function == 0 ? fmt::format("host {}", host) : fmt::format("host {}.{}", host, function);
  };
  return fmt::format("{} packet from {} to {} (tag {:#x}, channel {}, {} payload flits, of {} bytes in all)",
                     name(message.opcode), end(message.source, message.source_function),
                     end(link.destination, message.destination_function), message.tag, link.vc, link.flits,
                     message.length);
}

std::string describe(const hw::LinkHeader& link, const hw::RateHeader& rate) {
  return fmt::format("rate {} from host {} to host {} (flow {:#x}, claims {} in place of {}, offer {})",
                     rate.is_answer ? "answer" : "packet", rate.source, link.destination, rate.flow,
                     describe(rate.later), describe(rate.earlier), describe(rate.offer));
}

std::string describe(hw::Operator op) {
  return hw::is_custom(op) ? fmt::format("custom operator {}", hw::place_of(op)) : std::string(name(op));
}

std::string describe(const hw::LinkHeader& link, const hw::SegmentHeader& segment) {
  const hw::Signature& call = segment.signature;
  return fmt::format(
      "{} segment going {} (entry {}, {} slot {}, {} {}, {} payload flits{}; call {}, root {}, {} bytes{})",
      name(call.collective), segment.down ? "down" : "up", segment.slot.entry,
      segment.slot.windowed ? "window" : "own", segment.slot.position, describe(call.op),
      name(call.element_type), link.flits, segment.mismatch ? ", mismatch" : "", call.serial, call.root,
      call.length,
      segment.slot.windowed
          ? fmt::format(", claims {}, offer {}", describe(segment.claim), describe(segment.offer))
          : "");
}

}  // namespace

std::string describe(const Packet& packet) {
  return std::visit([&](const auto& header) { return describe(packet.link, header); }, packet.header);
}

}  // namespace weir::sim
