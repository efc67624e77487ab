// A host's network interface: it takes the commands of the host's ranks in turn, and hands each packet that
// arrives to the part that it belongs to.
#pragma once

#include "rtl-sim/nic/function.hpp"

namespace weir::sim {

class Nic final : public Ports {
 public:
  struct Connections {
    std::span<Host* const> hosts;  // of the site's ranks, if it has any
    Ports& link;                   // port 0
    ToManager to_manager;
    unsigned credits;  // flits of its switch's buffer
  };

  Nic(Surroundings& surroundings, unsigned site, const Connections& connections);

  // Inputs fall due in a later cycle than the last run().
  void submit(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes);
  void join(Rank rank, Picoseconds posted_at, const abi::Join& join, manager::Members members);
  void notify(Rank rank, Cycle cycle, const manager::Notice& notice) { notices_.push(cycle, {rank, notice}); }
  void packet(unsigned port, Cycle cycle, Packet&& packet) override;
  void credit(unsigned /*port*/, Cycle cycle, hw::Credit credit) override {
    shared_.transmitter.credit(cycle, credit);
  }

  // One of the network's background flows. They must be given in the order of their starts.
  void send_background(std::size_t flow);

  // Whether it will do anything for a rank with no further input.
  [[nodiscard]] bool has_work_for_ranks() const;

  [[nodiscard]] Cycle next_work() const;
  void run(Cycle cycle);

 private:
  [[nodiscard]] Function& function(Rank rank) const { return *functions_[rank - first_rank_]; }
  void enqueue(Rank rank, Function::Posted posted);
  void plan_next_command();
  void take_command();
  void hear(const std::pair<Rank, manager::Notice>& notice);
  void receive(const Packet& packet);
  void start_background(std::size_t flow);
  void receive_background(const hw::MessageHeader& header);

  Function::Shared shared_;
  Ports& link_;
  Rank first_rank_;
  std::vector<std::unique_ptr<Function>> functions_;

  Function* next_poster_ = nullptr;
  Picoseconds gap_until_{};
  Cycle next_command_ = never;

  TimedQueue<std::pair<Rank, manager::Notice>> notices_;
  TimedQueue<Packet> packets_;
  TimedQueue<std::size_t> background_;
  std::unordered_map<std::uint16_t, std::pair<Rank, abi::GroupHandle>> group_of_entry_;
};

}  // namespace weir::sim
