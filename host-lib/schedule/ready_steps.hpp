// Steps that can begin, the earliest first.
#pragma once

#include <algorithm>
#include <vector>

#include "host-lib/schedule/schedule.hpp"

namespace weir::host {

// Most become ready in their order, and need no heap.
class ReadySteps {
 public:
  [[nodiscard]] bool empty() const { return in_order_.empty() && heap_.empty(); }
  [[nodiscard]] StepIndex front() const { return heap_leads() ? heap_.front() : in_order_[taken_]; }

  void push(StepIndex index) {
    if (in_order_.empty() || in_order_.back() < index) return in_order_.push_back(index);
    heap_.push_back(index);
    std::ranges::push_heap(heap_, std::greater());
  }

  void pop() {
    if (heap_leads()) {
      std::ranges::pop_heap(heap_, std::greater());
      heap_.pop_back();
    } else if (++taken_ == in_order_.size()) {
      in_order_.clear();
      taken_ = 0;
    }
  }

 private:
  [[nodiscard]] bool heap_leads() const {
    return !heap_.empty() && (in_order_.empty() || heap_.front() < in_order_[taken_]);
  }

  std::vector<StepIndex> in_order_, heap_;
  std::size_t taken_ = 0;  // from the front of `in_order_`
};

}  // namespace weir::host
