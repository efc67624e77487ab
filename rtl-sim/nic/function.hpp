// One rank's share of a NIC: its queue of commands, its messages, its regions and its groups.
#pragma once

#include <functional>
#include <unordered_map>

#include "rtl-sim/nic/group.hpp"
#include "rtl-sim/nic/host_memory.hpp"
#include "rtl-sim/nic/messages.hpp"

namespace weir::sim {

using ToManager = std::function<void(Rank, manager::Request)>;

class Function final : private Wiring {
 public:
  // What the functions of one NIC share.
  struct Shared {
    Surroundings& surroundings;
    Transmitter transmitter;
    ToManager to_manager;
    Flows flows{surroundings, transmitter};
    std::uint64_t awaited = 0;             // bytes that have been fetched and have yet to come
    std::unique_ptr<HostMemory> memory{};  // if a host has several ranks
  };

  struct Posted {
    Picoseconds arrives_at;
    abi::Command command;
    InlineBytes bytes;
    manager::Members members;  // of a Join
  };

  Function(Shared& shared, Rank self, Host& host)
      : shared_(shared),
        self_(self),
        host_(host),
        regions_(shared.memory ? shared.memory->regions(self) : own_regions_),
        messages_(*this, shared.surroundings, shared.flows, regions_, shared.awaited) {}

  void execute(Posted posted);

  // Returns the entry that the notice's group then holds.
  std::optional<std::uint16_t> hear(abi::GroupHandle handle, const manager::Notice& notice);
  void receive(const hw::MessageHeader& header, const Payload& payload) {
    messages_.receive(header, payload);
  }
  void receive(abi::GroupHandle handle, const hw::SegmentHeader& header, const Payload& payload);

  [[nodiscard]] bool has_segments() const;

  Fifo<Posted> commands;

 private:
  [[nodiscard]] Rank rank() const override { return self_; }
  [[nodiscard]] const hw::Configuration& shape() const override { return shared_.surroundings.shape; }
  [[nodiscard]] Picoseconds now() const override;
  Host& host() override { return host_; }
  Transmitter& transmitter() override { return shared_.transmitter; }
  void raise(const abi::Event& event, Bytes bytes) override;
  void tell_manager(manager::Request request) override { shared_.to_manager(self_, std::move(request)); }

  Group& group(abi::GroupHandle handle);
  void forget_if_left(abi::GroupHandle handle);

  Shared& shared_;
  Rank self_;
  Host& host_;
  Regions own_regions_;
  Regions& regions_;  // the host's memory keeps them, if other ranks reach them through it
  Messages messages_;
  std::unordered_map<abi::GroupHandle, Group> groups_;
};

}  // namespace weir::sim
