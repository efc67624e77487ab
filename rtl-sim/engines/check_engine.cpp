#include "rtl-sim/engines/check_engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "rtl-sim/engines/describe.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"
#include "rtl-sim/engines/fifo.hpp"

namespace weir::sim {
namespace {

std::string describe(const hw::Credit& credit) {
  return fmt::format("credit of {} flits on channel {}", credit.flits + 1, credit.vc);
}

using sim::describe;

// The cycles from a header to the last flit behind it.
Cycle length(const Packet& packet) { return packet.link.flits; }
Cycle length(const hw::Credit& /*credit*/) { return 0; }

// What one engine has sent and the other has not yet been seen to send.
struct Record final : Ports {
  Record(unsigned ports, Ports* next) : packets(ports), credits(ports), passes_to(next) {}

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    packets[port].push(cycle, packet);
    if (passes_to != nullptr) passes_to->packet(port, cycle, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    credits[port].push(cycle, credit);
    if (passes_to != nullptr) passes_to->credit(port, cycle, credit);
  }

  std::vector<TimedQueue<Packet>> packets;
  std::vector<TimedQueue<hw::Credit>> credits;
  Ports* passes_to;
};

class CheckEngine final : public SwitchEngine {
 public:
  CheckEngine(const SwitchModel& rtl, std::string switch_name, Ports& outputs, const CustomUnits& custom)
      : shape_(*rtl.configuration),
        switch_name_(std::move(switch_name)),
        fast_sent_(shape_.ports, &outputs),
        rtl_sent_(shape_.ports, nullptr),
        fast_(make_fast_engine(shape_, fast_sent_, custom)),
        rtl_(rtl.make(rtl_sent_)) {}

  void configure(std::span<const hw::TableWrite> writes) override {
    fast_->configure(writes);
    rtl_->configure(writes);
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    rtl_->packet(port, cycle, Packet(packet));
    fast_->packet(port, cycle, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    fast_->credit(port, cycle, credit);
    rtl_->credit(port, cycle, credit);
  }

  void write(Cycle cycle, const hw::TableWrite& write) override {
    fast_->write(cycle, write);
    rtl_->write(cycle, write);
  }

  [[nodiscard]] Cycle next_work() const override {
    return std::min({fast_->next_work(), rtl_->next_work(), next_due_});
  }

  void run_until(Cycle end) override {
    fast_->run_until(end);
    rtl_->run_until(end);
    next_due_ = never;
    Difference first{never};
    for (unsigned port = 0; port < shape_.ports; ++port) {
      compare(port, fast_sent_.packets[port], rtl_sent_.packets[port], end, first);
      compare(port, fast_sent_.credits[port], rtl_sent_.credits[port], end, first);
    }
    if (first.cycle == never) return;
    throw EnginesDiffer(fmt::format("the engines differ at switch {}, port {}, cycle {}: {}", switch_name_,
                                    first.port, first.cycle, first.text));
  }

  [[nodiscard]] std::uint64_t clocked_cycles() const override { return rtl_->clocked_cycles(); }

 private:
  struct Difference {
    Cycle cycle;
    unsigned port = 0;
    std::string text{};
  };

  [[nodiscard]] static std::string difference(const hw::Credit& fast, const hw::Credit& rtl) {
    return fast == rtl ? ""
                       : fmt::format("fast sends the {}; rtl sends the {}", describe(fast), describe(rtl));
  }

  [[nodiscard]] static std::string difference(const Packet& fast, const Packet& rtl) {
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
    return fmt::format("byte {} of the {} is {:#04x} in fast and {:#04x} in rtl", ours - begin,
                       describe(fast), std::to_integer<unsigned>(*ours), std::to_integer<unsigned>(*theirs));
  }

  // Both engines have reported all that starts to leave up to cycle `end`.
  template <class Item>
  void compare(unsigned port, TimedQueue<Item>& fast, TimedQueue<Item>& rtl, Cycle end, Difference& first) {
    for (Cycle cycle = std::min(fast.next(), rtl.next()); cycle != never;
         cycle = std::min(fast.next(), rtl.next())) {
      const Cycle complete = cycle + (fast.next() == rtl.next() ? length(rtl.front()) : 0);
      if (complete > end) {
        next_due_ = std::min(next_due_, complete);
        return;
      }
      std::string text = fast.next() > cycle  ? fmt::format("only rtl sends the {}", describe(rtl.front()))
                         : rtl.next() > cycle ? fmt::format("only fast sends the {}", describe(fast.front()))
                                              : difference(fast.pop(), rtl.pop());
      if (text.empty()) continue;
      if (cycle < first.cycle) first = {cycle, port, std::move(text)};
      return;
    }
  }

  const hw::Configuration& shape_;
  std::string switch_name_;
  Record fast_sent_, rtl_sent_;
  std::unique_ptr<SwitchEngine> fast_, rtl_;
  Cycle next_due_ = never;
};

}  // namespace

std::unique_ptr<SwitchEngine> make_check_engine(const SwitchModel& rtl, std::string switch_name,
                                                Ports& outputs, const CustomUnits& custom) {
  return std::make_unique<CheckEngine>(rtl, std::move(switch_name), outputs, custom);
}

}  // namespace weir::sim
