// One rank's point-to-point side in the NIC: sends, offers and fetches, and the joining of packets that come.
#pragma once

#include <unordered_map>
#include <vector>

#include "rtl-sim/nic/flows.hpp"
#include "rtl-sim/nic/ledger.hpp"
#include "rtl-sim/nic/wiring.hpp"

namespace weir::sim {

class Messages final : private Outgoing::Owner {
 public:
  // `awaited` counts the bytes that all ranks of the NIC have fetched and that have yet to come.
  Messages(Wiring& wiring, const Surroundings& surroundings, Flows& flows, std::uint64_t& awaited)
      : wiring_(wiring), surroundings_(surroundings), flows_(flows), awaited_(awaited) {}

  void execute(const abi::Send& send, InlineBytes bytes);
  void execute(const abi::Offer& offer);
  void execute(const abi::Fetch& fetch);

  void receive(const hw::MessageHeader& header, const Payload& payload);

 private:
  struct Fetching {
    DmaWriter data;
    std::uint64_t remaining;
    abi::Cookie cookie;
  };

  void enqueue(Rank peer, Outgoing message, congestion::Start start = {});
  void sent(const Outgoing& message) override;
  void receive_send(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void receive_fetch(Rank peer, const hw::MessageHeader& header);
  void receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload);

  Wiring& wiring_;
  const Surroundings& surroundings_;
  Flows& flows_;
  std::uint64_t& awaited_;

  Ledger ledger_;
  std::unordered_map<std::uint64_t, Fetching> fetches_;  // by offer_key()
  std::unordered_map<Rank, std::vector<std::byte>> partial_sends_;
};

}  // namespace weir::sim
