// The messages that wait to leave a NIC, cut into packets at the pace that the congestion scheme allows.
//
// A flow is the messages of one lane to one host, in order. Long messages have lanes of their own, so a short
// one never waits for a long one.
#pragma once

#include <array>
#include <unordered_map>

#include "rtl-sim/nic/dma.hpp"
#include "rtl-sim/nic/transmitter.hpp"

namespace weir::sim {

struct Outgoing {
  // Hears when the last packet has left.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual void sent(const Outgoing& message) = 0;
  };

  hw::MessageHeader header;
  std::uint64_t unsent;
  DmaReader data;
  Owner* owner = nullptr;
  abi::Cookie cookie = 0;
};

// In the flags of bulk: the sender's buffer could not be read.
inline constexpr std::uint8_t bulk_fault = 1;

// A long message has its lane in the header's tag.
constexpr bool is_long(const hw::MessageHeader& header) { return header.opcode >= hw::Opcode::bulk; }

constexpr FlowName name_of(const hw::MessageHeader& long_message, manager::HostId destination) {
  return {long_message.opcode == hw::Opcode::bulk ? FlowName::Kind::messages : FlowName::Kind::background,
          long_message.source, destination, long_message.tag};
}

class Flows {
 public:
  Flows(Surroundings& surroundings, Transmitter& transmitter)
      : surroundings_(surroundings), transmitter_(transmitter) {}

  // `start` is for a long message.
  void send(manager::HostId destination, Outgoing message, congestion::Start start);

  // Of the scheme at the far end, or of the one here about a packet that has come.
  void receive_signal(const Packet& packet);
  void acknowledge(const Packet& message);

 private:
  struct Key {
    bool operator==(const Key&) const = default;

    std::uint64_t ends;  // the host, both functions, and what kind of messages
    std::uint64_t lane;
  };

  struct Hash {
    std::size_t operator()(const Key& key) const noexcept { return key.ends + key.lane * 0x9e3779b97f4a7c15; }
  };

  struct Flow final : Sender {
    Flow(Flows& all, std::uint32_t place) : Sender(true), flows(all), id(place + 1) {}

    [[nodiscard]] Cycle due() const override;
    [[nodiscard]] bool is_hurried() const override { return pace && pace->is_hurried(); }
    std::optional<Packet> take_turn(Cycle now) override;
    [[nodiscard]] unsigned next_flits() const;
    Packet next_packet();
    void report(double rate) const;

    Flows& flows;
    std::uint32_t id;  // its place, and above that how often the place has been used
    Key key{};
    manager::HostId destination = 0;
    std::optional<FlowName> name;
    Fifo<Outgoing> queue;
    std::unique_ptr<congestion::Pace> pace;
  };

  bool is_past_allowance(manager::HostId destination, std::uint64_t bytes);
  void retire(Flow& flow);
  [[nodiscard]] Packet packet_of(congestion::Signal signal, manager::HostId destination,
                                 std::uint32_t flow) const;

  Surroundings& surroundings_;
  Transmitter& transmitter_;

  std::vector<std::unique_ptr<Flow>> flows_;
  std::vector<Flow*> idle_;
  std::unordered_map<Key, Flow*, Hash> busy_;

  // Flits of short messages in this period. Hosts that share a counter only get a pace sooner.
  std::array<std::uint16_t, 128> unpaced_flits_{};
  Cycle counted_until_ = 0;
};

}  // namespace weir::sim
