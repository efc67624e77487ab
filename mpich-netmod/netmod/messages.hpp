// MPICH's active messages over libfabric.
//
// A short message is one inject of header and data. The data of a long one is a tagged send, straight from
// the program's buffer, and an inject of the header follows it. The receiver posts the matching tagged
// receive once MPICH has a place for the data, so the provider's rendezvous is the only handshake.
#pragma once

#include <deque>
#include <vector>

#include "mpich-netmod/netmod/layout.hpp"
#include "mpich-netmod/netmod/network.hpp"

namespace weir::netmod {

class Messages {
 public:
  explicit Messages(Network& network);
  ~Messages();

  [[nodiscard]] std::size_t longest_header() const { return network_.inject_size() - sizeof(std::uint64_t); }

  void send(int peer, int handler, std::span<const std::byte> header, const Layout& data, Request* request);
  void fetch(const weir_offer& offer, void* buffer, std::size_t bytes, Request* request);

  // Posts the sends that the network had no room for, in order, as far as it now has. True if any went.
  bool retry();

  // Returns when no rank has anything left to send or to fetch, and serves the others until then.
  void finish(int rank, int ranks);

 private:
  class Inbox;
  class LongSend;
  class LongReceive;

  // Rides in a message's CQ data.
  struct Envelope {
    std::uint8_t handler;
    bool is_long;  // the header is then followed by the data's length, and `id` is its tag
    std::uint16_t header_bytes;
    std::uint32_t id;
  };

  // An inject of `bytes`, or else the data of a long message.
  struct Post {
    int peer;
    Envelope envelope;
    std::vector<std::byte> bytes;
    Request* request;  // to complete once `bytes` have gone
    LongSend* data;
  };

  void submit(Post post);
  bool try_post(const Post& post);
  void posted(const Post& post);
  void dispatch(int peer, const Envelope& envelope, std::span<std::byte> bytes);
  void drain();

  Network& network_;
  std::vector<std::unique_ptr<Inbox>> inboxes_;
  std::deque<Post> backlog_;
  std::uint32_t last_id_ = 0;
  std::size_t transfers_ = 0;    // long ones under way, either way
  std::uint32_t farewells_ = 0;  // the rounds of finish() that have been heard of
};

}  // namespace weir::netmod
