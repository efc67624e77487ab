// A load of plain messages, which costs the hosts no time. Each rank posts its own in order, and draws the
// next only then, so a backlog takes no memory. Short ones are sent; long ones are offered, and fetched at
// once.
#pragma once

#include "rtl-sim/traffic/hosts.hpp"

namespace weir::traffic {

class Messenger : public Load {
 public:
  void hear(Rank rank, Picoseconds visible_at, const abi::Event& event, std::size_t inline_bytes) final;
  void step(Rank rank, Picoseconds now, std::uint64_t token) final;

 protected:
  struct Message {
    Rank source, destination;
    std::uint64_t bytes;
    std::uint64_t number;
    Picoseconds start;
  };

  // A rank has at most `most_offers` long messages that have yet to leave it. With `own_lanes`
  // those to one rank share the way instead of queueing.
  Messenger(Hosts& hosts, std::uint32_t most_offers, bool own_lanes = false);

  // Takes the rank's next message from draw(), and plans to post it.
  void plan_next(Rank source);

 private:
  // Turns the rank's last message into its next. False if it has none.
  virtual bool draw(Message& message) = 0;

  // If not, the rank sends nothing more.
  [[nodiscard]] virtual bool is_wanted(const Message& /*message*/, Picoseconds /*now*/) const { return true; }

  // The last byte is in the destination.
  virtual void arrive(const Message& message, Picoseconds at) = 0;

  struct Sender {
    Message next;
    std::uint32_t offers;
    bool awaits_offer;
  };

  struct Transfer {
    Message message;
    std::uint32_t offer;
  };

  // Tokens and cookies. The higher ones name transfers.
  enum Token : std::uint8_t { offer_has_left, post_next, first_transfer };

  void post(Sender& sender, Picoseconds now);

  std::uint32_t most_offers_;
  bool own_lanes_;
  std::vector<Sender> senders_;  // by rank
  std::vector<Transfer> transfers_;
  std::vector<std::size_t> free_transfers_;
};

}  // namespace weir::traffic
