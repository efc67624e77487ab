#include "driver/provider/matcher.hpp"

namespace weir::provider {
namespace {

// Every index slows every message, so beyond this many the idle ones go.
constexpr std::size_t most_indices = 8;

// The oldest value with the tag and source of `key`, whose order is 0.
template <class Map>
typename Map::mapped_type* oldest(Map& map, const typename Map::key_type& key) {
  const auto found = map.lower_bound(key);
  const bool matches = found != map.end() && found->first.tag == key.tag && found->first.source == key.source;
  return matches ? &found->second : nullptr;
}

}  // namespace

Matcher::Key Matcher::Index::key(const Pattern& pattern, std::uint64_t order) const {
  return {pattern.tag & ~ignore, directed ? *pattern.source : 0, order};
}

Matcher::Key Matcher::Index::key(const Arrival& arrival, std::uint64_t order) const {
  return key(Pattern{arrival.source, arrival.envelope.tag}, order);
}

Matcher::Index& Matcher::index_for(const Pattern& pattern) {
  const bool directed = pattern.source.has_value();
  for (Index& index : indices_) {
    if (index.ignore == pattern.ignore && index.directed == directed) return index;
  }
  if (indices_.size() >= most_indices)
    indices_.remove_if([](const Index& old) { return old.receives.empty(); });
  Index index{pattern.ignore, directed, decltype(Index::receives)(pool_), decltype(Index::messages)(pool_)};
  for (const auto& [order, message] : messages_)
    index.messages.emplace(index.key(message.arrival, order), &message);
  return indices_.emplace_back(std::move(index));
}

void Matcher::add(const Receive& receive) {
  Index& index = index_for(receive.pattern);
  index.receives.emplace(index.key(receive.pattern, receive.order), receive);
}

Receive* Matcher::oldest_receive(const Arrival& arrival) {
  Receive* best = nullptr;
  for (Index& index : indices_) {
    Receive* const candidate = oldest(index.receives, index.key(arrival, 0));
    if (candidate != nullptr && (best == nullptr || candidate->order < best->order)) best = candidate;
  }
  return best;
}

Receive* Matcher::receive_with(const void* context) {
  for (Index& index : indices_) {
    for (auto& item : index.receives) {
      if (item.second.context == context) return &item.second;
    }
  }
  return nullptr;
}

void Matcher::remove(const Receive& receive) {
  Index& index = index_for(receive.pattern);
  index.receives.erase(index.key(receive.pattern, receive.order));
}

void Matcher::add(const Arrival& arrival, Bytes bytes) {
  const std::uint64_t order = arrivals_++;
  Message message{
      arrival,
      std::pmr::string(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()), pool_),
      order};
  const Message& kept = messages_.emplace_hint(messages_.end(), order, std::move(message))->second;
  for (Index& index : indices_) index.messages.emplace(index.key(arrival, order), &kept);
}

const Message* Matcher::oldest_message(const Pattern& pattern) {
  if (messages_.empty()) return nullptr;
  Index& index = index_for(pattern);
  const Message* const* const found = oldest(index.messages, index.key(pattern, 0));
  return found != nullptr ? *found : nullptr;
}

Message Matcher::remove(const Message& message) {
  for (Index& index : indices_) index.messages.erase(index.key(message.arrival, message.order));
  return std::move(messages_.extract(message.order).mapped());
}

}  // namespace weir::provider
