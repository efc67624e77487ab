// One rank's point-to-point side in the NIC: sends, offers and fetches, and the joining of packets that come.
// messages_rma.cpp has the remote reads and writes.
#pragma once

#include <unordered_map>
#include <vector>

#include "rtl-sim/nic/flows.hpp"
#include "rtl-sim/nic/ledger.hpp"
#include "rtl-sim/nic/regions.hpp"
#include "rtl-sim/nic/wiring.hpp"

namespace weir::sim {

class Messages final : private Outgoing::Owner {
 public:
  // `awaited` counts the bytes that all ranks of the NIC have fetched and that have yet to come.
  Messages(Wiring& wiring, const Surroundings& surroundings, Flows& flows, const Regions& regions,
           std::uint64_t& awaited)
      : wiring_(wiring), surroundings_(surroundings), flows_(flows), regions_(regions), awaited_(awaited) {}

  void execute(const abi::Send& send, InlineBytes bytes);
  void execute(const abi::Offer& offer);
  void execute(const abi::Fetch& fetch);
  void execute(const abi::Write& write, InlineBytes bytes);
  void execute(const abi::Read& read);

  void receive(const hw::MessageHeader& header, const Payload& payload);

 private:
  // In the data of bulk.
  static constexpr std::uint64_t bulk_with_receipt = 1, bulk_of_read = 2;

  // A read is numbered by the rank that gets the data, an offer by the one that gives it.
  static constexpr std::uint64_t read_key(Rank peer, std::uint32_t number) {
    return ~offer_key(peer, number);
  }

  struct Fetching {
    DmaWriter data;
    std::uint64_t remaining;
    std::optional<abi::Event> report;  // Done, or Accessed for a peer's write
  };

  void request(const abi::Fetch& fetch, const std::optional<abi::Event>& report);

  // Makes ready for bulk, and says how its sender may start.
  congestion::Start await(std::uint64_t key, std::uint64_t address, std::uint64_t length,
                          const std::optional<abi::Event>& report);

  // None until the last packet is in. The bytes last until the next call.
  std::optional<Bytes> join_packets(Rank peer, std::size_t length, const Payload& payload);

  void enqueue(Rank peer, Outgoing message, congestion::Start start = {});
  void sent(const Outgoing& message) override;
  void receive_send(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void receive_fetch(Rank peer, const hw::MessageHeader& header);
  void receive_bulk(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void receive_write(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void receive_read(Rank peer, const hw::MessageHeader& header, const Payload& payload);
  void report_read(const Outgoing& bulk);
  void send_receipt(Rank peer, std::uint32_t number, abi::Status status);
  void receive_receipt(Rank peer, const hw::MessageHeader& header);

  Wiring& wiring_;
  const Surroundings& surroundings_;
  Flows& flows_;
  const Regions& regions_;
  std::uint64_t& awaited_;

  Ledger ledger_;
  std::unordered_map<std::uint64_t, Fetching> fetches_;      // by offer_key() or read_key()
  std::unordered_map<std::uint64_t, abi::Cookie> receipts_;  // that are to come, by offer_key()
  std::unordered_map<std::uint64_t, abi::Accessed> reads_;   // to report when they have left, by offer_key()
  std::unordered_map<Rank, std::vector<std::byte>> partial_sends_;
  std::vector<std::byte> joined_;
};

}  // namespace weir::sim
