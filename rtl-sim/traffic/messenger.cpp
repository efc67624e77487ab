#include "rtl-sim/traffic/messenger.hpp"

#include <utility>

namespace weir::traffic {

Messenger::Messenger(Hosts& hosts, std::uint32_t most_offers, bool own_lanes)
    : Load(hosts), most_offers_(most_offers), own_lanes_(own_lanes), senders_(hosts.ranks()) {
  for (Rank rank = 0; rank < hosts.ranks(); ++rank) senders_[rank].next.source = rank;
}

void Messenger::plan_next(Rank source) {
  Message& message = senders_[source].next;
  if (draw(message)) hosts().plan(source, message.start, marked(post_next));
}

void Messenger::step(Rank rank, Picoseconds now, std::uint64_t token) {
  Sender& sender = senders_[rank];
  if (token == post_next) {
    post(sender, now);
  } else if (token == offer_has_left) {
    --sender.offers;
    if (std::exchange(sender.awaits_offer, false)) post(sender, now);
  } else {
    const auto& [message, offer] = transfers_[token - first_transfer];
    hosts().post(rank, now,
                 abi::Fetch{message.source, offer, noise_address(0), message.bytes, marked(token)});
  }
}

void Messenger::post(Sender& sender, Picoseconds now) {
  const Message& message = sender.next;
  if (!is_wanted(message, now)) return;
  const abi::Envelope label = envelope(message.start.count(), message.number);
  const std::uint64_t salt = message.number * 61 + message.source;
  if (message.bytes <= abi::max_inline_bytes) {
    if (!hosts().try_send(message.source, now, {message.destination, label}, noise(salt, message.bytes)))
      return;
  } else {
    sender.awaits_offer = sender.offers == most_offers_;
    if (sender.awaits_offer) return;
    ++sender.offers;
    hosts().post(message.source, now,
                 abi::Offer{message.destination, label, noise_address(salt), message.bytes,
                            marked(offer_has_left), own_lanes_ ? marked(message.number + 1) : marked(0)});
  }
  plan_next(message.source);
}

void Messenger::hear(Rank rank, Picoseconds visible_at, const abi::Event& event, std::size_t inline_bytes) {
  const auto message_of = [rank](const auto& announced, std::uint64_t bytes) {
    return Message{announced.peer, rank, bytes, announced.envelope.data, Picoseconds(announced.envelope.tag)};
  };
  if (const auto* received = std::get_if<abi::Received>(&event))
    return arrive(message_of(*received, inline_bytes), visible_at);

  if (const auto* offered = std::get_if<abi::Offered>(&event)) {
    if (free_transfers_.empty()) {
      free_transfers_.push_back(transfers_.size());
      transfers_.emplace_back();
    }
    const std::size_t place = free_transfers_.back();
    free_transfers_.pop_back();
    transfers_[place] = {message_of(*offered, offered->length), offered->offer};
    return hosts().plan(rank, visible_at, marked(first_transfer + place));
  }

  const std::uint64_t token = std::get<abi::Done>(event).cookie & own_mask;
  if (token == offer_has_left) return hosts().plan(rank, visible_at, marked(token));
  free_transfers_.push_back(token - first_transfer);
  arrive(transfers_[token - first_transfer].message, visible_at);
}

}  // namespace weir::traffic
