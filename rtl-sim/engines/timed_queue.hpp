#pragma once

#include <deque>
#include <utility>

#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

// Items that fall due in the order in which they were added.
template <class Item>
class TimedQueue {
 public:
  [[nodiscard]] Cycle next() const { return next_; }

  void push(Cycle due, Item item) {
    if (items_.empty()) next_ = due;
    items_.emplace_back(due, std::move(item));
  }

  Item pop() {
    Item item = std::move(items_.front().second);
    items_.pop_front();
    next_ = items_.empty() ? never : items_.front().first;
    return item;
  }

 private:
  Cycle next_ = never;
  std::deque<std::pair<Cycle, Item>> items_;
};

}  // namespace weir::sim
