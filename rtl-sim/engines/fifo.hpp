// Queues that own no memory while they are empty, for a large network has millions of them.
#pragma once

#include <memory>
#include <utility>

#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

template <class Item>
class Fifo {
 public:
  Fifo() = default;
  Fifo(Fifo&& other) noexcept : head_(std::exchange(other.head_, nullptr)), tail_(other.tail_) {}

  Fifo& operator=(Fifo&& other) noexcept {
    std::swap(head_, other.head_);
    std::swap(tail_, other.tail_);
    return *this;
  }

  ~Fifo() {
    while (!empty()) pop();
  }

  [[nodiscard]] bool empty() const { return head_ == nullptr; }
  [[nodiscard]] Item& front() const { return head_->item; }

  template <class... Fields>
  void push(Fields&&... fields) {
    Node* node = spare == nullptr ? std::allocator<Node>().allocate(1) : std::exchange(spare, spare->next);
    node->next = nullptr;
    new (&node->item) Item{std::forward<Fields>(fields)...};
    (empty() ? head_ : tail_->next) = node;
    tail_ = node;
  }

  void pop() {
    Node* node = std::exchange(head_, head_->next);
    std::destroy_at(&node->item);
    node->next = std::exchange(spare, node);
  }

  // Keeps the order of the rest.
  template <class Matches>
  void erase_if(Matches matches) {
    for (Fifo all = std::move(*this); !all.empty(); all.pop()) {
      if (!matches(all.front())) push(std::move(all.front()));
    }
  }

 private:
  struct Node {
    Node* next;
    Item item;
  };

  // Shared by all queues of this type. The latest is reused first, while it is still in the cache.
  static inline Node* spare = nullptr;

  Node* head_ = nullptr;
  Node* tail_ = nullptr;
};

// Items that fall due in the order in which they were added.
template <class Item>
class TimedQueue {
 public:
  [[nodiscard]] Cycle next() const { return next_; }
  [[nodiscard]] Item& front() const { return items_.front().item; }

  void push(Cycle due, Item item) {
    if (items_.empty()) next_ = due;
    items_.push(due, std::move(item));
  }

  Item pop() {
    Item item = std::move(front());
    items_.pop();
    next_ = items_.empty() ? never : items_.front().due;
    return item;
  }

 private:
  struct Timed {
    Cycle due;
    Item item;
  };

  Cycle next_ = never;
  Fifo<Timed> items_;
};

}  // namespace weir::sim
