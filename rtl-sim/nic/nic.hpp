// A host's network interface: it takes commands, shares its link among flows and groups a packet at a time,
// and hands arriving packets to the side that they belong to.
#pragma once

#include <functional>
#include <unordered_map>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/engines/switch_engine.hpp"
#include "rtl-sim/nic/group.hpp"
#include "rtl-sim/nic/messages.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

class Nic final : public Ports, private Wiring {
 public:
  struct Connections {
    Host& host;
    Ports& link;  // port 0
    std::function<void(manager::Request)> to_manager;
    unsigned credits;  // flits of its switch's buffer
  };

  Nic(const Platform& platform, const Directory& directory, Rank self, Connections connections);

  // Inputs fall due in a later cycle than the last run().
  void submit(Picoseconds arrives_at, const abi::Command& command, Bytes bytes);
  void join(Picoseconds arrives_at, const abi::Join& join, manager::Members members);
  void notify(Cycle cycle, const manager::Notice& notice) { notices_.push(cycle, notice); }
  void packet(unsigned port, Cycle cycle, Packet&& packet) override;
  void credit(unsigned port, Cycle cycle, hw::Credit credit) override;

  [[nodiscard]] Cycle next_work() const;
  void run(Cycle cycle);

 private:
  struct Posted {
    abi::Command command;
    InlineBytes bytes;
    manager::Members members;  // of a Join
  };

  struct Turn {
    std::uint64_t ticket;
    Sender* sender;
  };

  [[nodiscard]] const hw::Configuration& shape() const override { return shape_; }
  [[nodiscard]] Picoseconds now() const override { return cycle_ * platform_.switches.cycle; }
  Host& host() override { return connections_.host; }
  void raise(const abi::Event& event, Bytes bytes) override;
  void tell_manager(manager::Request request) override { connections_.to_manager(std::move(request)); }
  void wants_link(Sender& sender, hw::PacketKind kind) override;

  void enqueue(Picoseconds arrives_at, Picoseconds gap, Posted posted);
  void execute(Posted posted);
  void hear(const manager::Notice& notice);
  void receive(const Packet& packet);
  void transmit();
  [[nodiscard]] bool has_credit() const { return credits_ > shape_.packet_flits; }

  Group& group(abi::GroupHandle handle);
  void forget_if_left(abi::GroupHandle handle);

  const Platform& platform_;
  const hw::Configuration shape_;
  const Directory& directory_;
  Rank self_;
  Connections connections_;
  Cycle cycle_ = 0;

  TimedQueue<Posted> commands_;
  TimedQueue<manager::Notice> notices_;
  TimedQueue<Packet> packets_;
  TimedQueue<hw::Credit> returning_credits_;
  Picoseconds next_command_at_{};

  // Segments need no credit, so they must be able to pass messages that have none.
  Fifo<Turn> message_turns_, segment_turns_;
  std::uint64_t next_ticket_ = 0;
  Cycle link_free_at_ = 0;
  unsigned credits_;

  Messages messages_;
  std::unordered_map<abi::GroupHandle, Group> groups_;
  std::unordered_map<std::uint16_t, abi::GroupHandle> group_of_entry_;
};

}  // namespace weir::sim
