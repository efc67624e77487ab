#include "rtl-sim/engines/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rtl-sim/engines/describe.hpp"

namespace weir::sim {
namespace {

std::string describe(const hw::Credit& credit) {
  return fmt::format("credit of {} flits on channel {}", credit.flits + 1, credit.vc);
}

using sim::describe;

// The cycles from a header to the last flit behind it.
Cycle length(const Packet& packet) { return packet.link.flits; }
Cycle length(const hw::Credit& /*credit*/) { return 0; }

struct Difference {
  Cycle cycle;
  unsigned port = 0;
  std::string text{};
};

std::string difference(const hw::Credit& fast, const hw::Credit& rtl) {
  return fast == rtl ? "" : fmt::format("fast sends the {}; rtl sends the {}", describe(fast), describe(rtl));
}

std::string difference(const Packet& fast, const Packet& rtl) {
  if (fast.link != rtl.link || fast.header != rtl.header) {
    return fmt::format("the headers differ: fast sends the {}; rtl sends the {}", describe(fast),
                       describe(rtl));
  }
  if (fast.payload.size() != rtl.payload.size()) {
    return fmt::format("the {} has {} bytes in fast and {} in rtl", describe(fast), fast.payload.size(),
                       rtl.payload.size());
  }
  const std::byte* begin = fast.payload.data();
  const std::byte* end = begin + fast.payload.size();
  if (std::equal(begin, end, rtl.payload.data())) return "";
  const auto [ours, theirs] = std::mismatch(begin, end, rtl.payload.data());
  return fmt::format("byte {} of the {} is {:#04x} in fast and {:#04x} in rtl", ours - begin, describe(fast),
                     std::to_integer<unsigned>(*ours), std::to_integer<unsigned>(*theirs));
}

// Returns the cycle in which it can go on.
template <class Item>
Cycle compare(unsigned port, TimedQueue<Item>& fast, TimedQueue<Item>& rtl, Cycle end, Difference& first) {
  for (Cycle cycle = std::min(fast.next(), rtl.next()); cycle != never;
       cycle = std::min(fast.next(), rtl.next())) {
    const Cycle complete = cycle + (fast.next() == rtl.next() ? length(rtl.front()) : 0);
    if (complete > end) return complete;
    std::string text = fast.next() > cycle  ? fmt::format("only rtl sends the {}", describe(rtl.front()))
                       : rtl.next() > cycle ? fmt::format("only fast sends the {}", describe(fast.front()))
                                            : difference(fast.pop(), rtl.pop());
    if (text.empty()) continue;
    if (cycle < first.cycle) first = {cycle, port, std::move(text)};
    break;
  }
  return never;
}

}  // namespace

Cycle Comparison::check_until(Cycle end) {
  Cycle next_due = never;
  Difference first{never};
  for (unsigned port = 0; port < fast_.packets.size(); ++port) {
    next_due = std::min({next_due, compare(port, fast_.packets[port], rtl_.packets[port], end, first),
                         compare(port, fast_.credits[port], rtl_.credits[port], end, first)});
  }
  if (first.cycle == never) return next_due;
  throw EnginesDiffer(fmt::format("the engines differ at switch {}, port {}, cycle {}: {}", switch_name_,
                                  first.port, first.cycle, first.text));
}

}  // namespace weir::sim
