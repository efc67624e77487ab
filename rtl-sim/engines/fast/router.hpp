// The router and the outputs of hw/rtl/router, a packet at a time.
//
// A packet joins its queue as soon as it is known, with the cycle from which it may ask for its output. Each
// input keeps the earliest cycle in which it could ask, so only cycles in which something may be granted are
// looked at.
#pragma once

#include <array>
#include <vector>

#include "congestion/fair_share.hpp"
#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim::fast {

class Router {
 public:
  Router(const hw::Configuration& shape, Ports& links);

  void write(const hw::PortSet& ports, const hw::RouteRow& row);
  void write(const hw::PortSet& ports, const hw::TurnRow& row);
  void write(const hw::PortSet& ports, const hw::CreditsRow& row);
  void write(const hw::PortSet& ports, const hw::CapacityRow& row);

  void receive(unsigned port, Cycle cycle, Packet&& packet);
  void credit(unsigned port, Cycle cycle, hw::Credit credit);

  // The collective unit's queue at each output.
  void push_segment(unsigned port, Cycle ready_at, Packet&& packet);
  [[nodiscard]] bool has_segment_room(unsigned port) const;
  [[nodiscard]] Cycle output_free_at(unsigned port) const { return outputs_[port].free_at; }

  [[nodiscard]] Cycle next_work() const { return next_work_; }
  void step(Cycle now);

 private:
  struct Queue {
    std::uint16_t port, vc;
    TimedQueue<Packet> packets;
  };

  struct Input {
    Cycle wake_at = never;
    Cycle free_at = 0, both_free_at = 0;  // of its two readers
    Cycle last_won_at = -2;
    unsigned first = 0;               // of the round robin over outputs; the last one won is the one before
    std::vector<Queue> queues;        // only those that hold a packet
    std::vector<std::uint8_t> turns;  // by channel and output; empty while all lead to channel 0
  };

  // Whoever asks for an output. An input is its port; the segment queue comes after the last.
  struct Request {
    unsigned source, queue, rank;
  };

  struct Output {
    Cycle free_at = 0, granted_at = -2;
    unsigned granted_vc = 0;
    unsigned first;
    bool is_asked = false, is_starved = false;
    Request best{};
    std::array<int, hw::max_vcs> credits{};
    TimedQueue<hw::Credit> returning;
    TimedQueue<Packet> segments;
    unsigned segment_count = 0, segment_flits = 0;
    congestion::FairShare share;
  };

  [[nodiscard]] Cycle room_at(Output& output, unsigned vc, Cycle now) const;
  void choose(unsigned port, Cycle now);
  void ask(unsigned output_port, unsigned source, unsigned queue);
  void grant_input(unsigned output_port, Cycle now);
  void grant_segment(unsigned output_port, Cycle now);
  void send(unsigned output_port, Cycle now, Packet&& packet);
  void plan_next_work();

  const hw::Configuration& shape_;
  Ports& links_;
  std::vector<std::uint16_t> routes_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<unsigned> loaded_inputs_, loaded_outputs_, asked_outputs_;
  Cycle next_work_ = never;
};

}  // namespace weir::sim::fast
