// Posted receives and unexpected messages, each waiting for the oldest of the other kind that matches.
//
// Programs use only a few masks (an ignore mask, with or without a source). Under one mask matching is
// equality, so each has a sorted index of its receives and of all messages.
// Cost: masks x log(waiting) for a message or a receive.
#pragma once

#include <list>
#include <map>
#include <string>
#include <tuple>

#include "driver/provider/port.hpp"

namespace weir::provider {

struct Pattern {
  std::optional<Name> source;
  std::uint64_t tag = 0, ignore = 0;
};

struct Receive {
  Pattern pattern;
  Buffers into;
  void* context;
  std::uint64_t flags;
  std::size_t minimum = 0, used = 0;  // of a buffer for many messages
  std::uint64_t order = 0;            // rises with the time of posting
};

struct Message {
  Arrival arrival;
  std::pmr::string copy;  // a vector with this allocator would copy a byte at a time
  std::uint64_t order;

  [[nodiscard]] Bytes bytes() const { return std::as_bytes(std::span(copy)); }
};

class Matcher {
 public:
  explicit Matcher(std::pmr::memory_resource* pool) : pool_(pool), messages_(pool) {}

  void add(const Receive& receive);
  [[nodiscard]] Receive* oldest_receive(const Arrival& arrival);
  [[nodiscard]] Receive* receive_with(const void* context);
  void remove(const Receive& receive);

  void add(const Arrival& arrival, Bytes bytes);
  [[nodiscard]] const Message* oldest_message(const Pattern& pattern);
  Message remove(const Message& message);

 private:
  struct Key {
    std::uint64_t tag;
    Name source;
    std::uint64_t order;

    bool operator<(const Key& other) const {
      return std::tie(tag, source, order) < std::tie(other.tag, other.source, other.order);
    }
  };

  struct Index {
    std::uint64_t ignore;
    bool directed;
    std::pmr::map<Key, Receive> receives;
    std::pmr::map<Key, const Message*> messages;

    [[nodiscard]] Key key(const Pattern& pattern, std::uint64_t order) const;
    [[nodiscard]] Key key(const Arrival& arrival, std::uint64_t order) const;
  };

  Index& index_for(const Pattern& pattern);

  std::pmr::memory_resource* pool_;
  std::list<Index> indices_;
  std::pmr::map<std::uint64_t, Message> messages_;  // by order
  std::uint64_t arrivals_ = 0;
};

}  // namespace weir::provider
