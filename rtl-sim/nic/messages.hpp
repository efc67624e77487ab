// The NIC's point-to-point side. It cuts messages into packets and joins them again.
#pragma once

#include <list>
#include <unordered_map>
#include <vector>

#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/nic/dma.hpp"
#include "rtl-sim/nic/wiring.hpp"

namespace weir::sim {

// Packets name hosts; descriptors name ranks.
struct Directory {
  std::span<const manager::HostId> host_of_rank;
  std::vector<Rank> rank_of_host;
};

class Messages {
 public:
  Messages(Wiring& wiring, const Directory& directory, Rank self)
      : wiring_(wiring), directory_(directory), self_(self) {}

  void execute(const abi::Send& send, InlineBytes bytes);
  void execute(const abi::Offer& offer);
  void execute(const abi::Fetch& fetch);

  void receive(const hw::MessageHeader& header, const Payload& payload);

 private:
  struct Outgoing {
    hw::MessageHeader header;
    std::uint64_t unsent;
    DmaReader data;
    abi::Cookie cookie;  // of bulk
  };

  // Messages to one peer, in order. Bulk has a flow of its own, so a short message never waits for a long
  // one.
  class Flow final : public Sender {
   public:
    [[nodiscard]] bool has_packet() const override { return !queue.empty(); }
    Packet next_packet() override;

    Messages* owner = nullptr;
    Rank peer = 0;
    bool is_bulk = false;
    Fifo<Outgoing> queue;
  };

  struct Fetching {
    DmaWriter data;
    std::uint64_t remaining;
    abi::Cookie cookie;
  };

  static std::uint64_t key(Rank peer, std::uint32_t second) { return std::uint64_t{peer} << 32 | second; }

  void enqueue(Rank peer, Outgoing message);
  void sent(const Outgoing& message);
  void receive_send(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void receive_fetch(Rank peer, const hw::MessageHeader& header);
  void receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload);

  Wiring& wiring_;
  const Directory& directory_;
  Rank self_;

  std::list<Flow> flows_;
  std::vector<Flow*> idle_flows_;
  std::unordered_map<std::uint64_t, Flow*> busy_flows_;  // by peer, and whether it is bulk
  std::uint64_t drained_ = 0;

  std::uint32_t next_offer_ = 0;
  std::unordered_map<std::uint64_t, abi::Offer> offers_;  // by peer and offer
  std::unordered_map<std::uint64_t, Fetching> fetches_;   // the same
  std::unordered_map<Rank, std::vector<std::byte>> partial_sends_;
};

}  // namespace weir::sim
