// Hosts with no processes, and the fabric that they are plugged into.
//
// A host is a queue of planned steps. An event takes nic.latency to reach it and a command as long to come
// back, so hosts and fabric take turns, each running that far ahead alone. Steps cost the kernel no events.
#pragma once

#include <queue>

#include "rtl-sim/fabric/fabric.hpp"
#include "rtl-sim/traffic/load.hpp"

namespace weir::traffic {

class Hosts {
 public:
  Hosts(const Platform& chosen, const manager::Network& network, Picoseconds warm_up, Picoseconds duration,
        const sim::Observation& observation);

  // Returns the load's number.
  std::uint8_t add(Load& load);

  // The loads start, at a cycle's edge, when every hold has been released.
  void hold() { ++holds_; }
  void release(Picoseconds at);

  // Steps run in the order of their times, and then of their tokens. One that is overdue runs at once.
  void plan(Rank rank, Picoseconds at, std::uint64_t marked_token) {
    Host& host = hosts_[rank];
    host.steps.push({at, marked_token});
    if (!host.is_near) list(rank);
  }

  void post(Rank rank, Picoseconds now, const abi::Command& command, Bytes bytes = {}) {
    fabric_.submit(rank, now, command, bytes);
  }

  // Posts it if the send queue has room. If not, the present step runs again when it may have.
  bool try_send(Rank rank, Picoseconds now, const abi::Send& send, Bytes bytes) {
    Host& host = hosts_[rank];
    if (abi::send_queue_cost(bytes.size()) > host.room) {
      host.blocked.push_back(present_);
      return false;
    }
    host.room -= abi::send_queue_cost(bytes.size());
    post(rank, now, send, bytes);
    return true;
  }

  // At time 0.
  void join(Rank rank, const abi::Join& join, const manager::Members& members) {
    fabric_.join(rank, {}, join, members);
  }

  // One turn of the hosts and a short one of the fabric. False when neither has anything left to do. Throws
  // sim::RunError.
  bool advance();

  // The latest of the loads' ends.
  [[nodiscard]] Picoseconds ends_at() const;
  [[nodiscard]] Picoseconds last_event() const { return last_event_; }
  [[nodiscard]] Picoseconds next_edge(Picoseconds time) const;
  [[nodiscard]] Rank ranks() const { return hosts_.size(); }
  [[nodiscard]] sim::FabricCounters counters() const { return fabric_.counters(); }

  const Platform& platform;
  const hw::Configuration shape;
  const Rank ranks_per_host;

 private:
  struct Step {
    Picoseconds at;
    std::uint64_t token;

    bool operator>(const Step& other) const { return at != other.at ? at > other.at : token > other.token; }
  };

  using Steps = std::priority_queue<Step, std::vector<Step>, std::greater<>>;

  struct Host final : sim::Host {
    void raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) override;
    bool read(std::uint64_t address, std::span<std::byte> into) override;
    bool write(std::uint64_t address, Bytes from) override;
    [[nodiscard]] bool is_blank(std::uint64_t address) const override;

    [[nodiscard]] Picoseconds due() const { return steps.empty() ? never : steps.top().at; }

    Hosts* all = nullptr;
    Rank rank = 0;
    bool is_near = false;
    std::uint64_t room = abi::send_queue_bytes;
    Picoseconds clock{};
    Steps steps;
    Picoseconds parked_until = never;  // its latest entry in far_
    std::vector<Step> blocked;
  };

  std::vector<sim::Host*> plug_in();
  void list(Rank rank);
  Picoseconds step_all(Picoseconds horizon);
  void step(Host& host);
  [[nodiscard]] Load& load(std::uint64_t number) const { return *loads_[number - 1]; }

  Picoseconds lookahead_;
  std::vector<Host> hosts_;
  std::vector<sim::Host*> pointers_;
  sim::Fabric fabric_;
  std::vector<Load*> loads_;

  Picoseconds warm_up_, duration_;
  std::size_t holds_ = 0;
  Picoseconds released_at_{};

  // Hosts with a step due soon are looked at in every turn. The others wait in a heap, with ranks for tokens.
  std::vector<Rank> near_;
  Steps far_;
  Step present_{};
  Picoseconds frontier_{};  // the fabric has run the cycles before it
  Picoseconds last_event_{};
};

}  // namespace weir::traffic
