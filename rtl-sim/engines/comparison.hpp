// What two simulations of one switch send, side by side.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// Names the switch, port, cycle and packet of the first difference.
class EnginesDiffer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Comparison {
 public:
  Comparison(unsigned ports, std::string switch_name)
      : switch_name_(std::move(switch_name)), fast_(ports), rtl_(ports) {}

  Ports& fast() { return fast_; }
  Ports& rtl() { return rtl_; }

  // Both have reported all that starts to leave up to cycle `end`. Throws EnginesDiffer unless it leaves in
  // the same cycles with the same bits. Returns the first cycle in which more can be compared, or `never`.
  Cycle check_until(Cycle end);

 private:
  // What one has sent and the other has not yet been seen to send.
  struct Sent final : Ports {
    explicit Sent(unsigned ports) : packets(ports), credits(ports) {}
    void packet(unsigned port, Cycle cycle, Packet&& packet) override {
      packets[port].push(cycle, std::move(packet));
    }
    void credit(unsigned port, Cycle cycle, hw::Credit credit) override { credits[port].push(cycle, credit); }

    std::vector<TimedQueue<Packet>> packets;
    std::vector<TimedQueue<hw::Credit>> credits;
  };

  std::string switch_name_;
  Sent fast_, rtl_;
};

}  // namespace weir::sim
