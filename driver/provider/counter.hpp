// A counter of completions. Like a queue, it takes events from the NIC when it is read.
#pragma once

#include "driver/provider/fabric.hpp"

namespace weir::provider {

class Counter : public Object<fid_cntr> {
 public:
  Counter(Domain& domain, const fi_cntr_attr& attributes, void* context);

  int control(int command, void* argument);
  int wait(std::uint64_t threshold, int timeout);

  template <std::uint64_t Count::*Value>
  std::uint64_t read() {
    if (Port* const port = domain_->port()) port->poll_until([] { return false; });
    return count.*Value;
  }

  template <std::uint64_t Count::*Value>
  int set(std::uint64_t value) {
    count.*Value = value;
    polled = count;
    return FI_SUCCESS;
  }

  template <std::uint64_t Count::*Value>
  int add(std::uint64_t value) {
    return set<Value>(count.*Value + value);
  }

  Count count;
  Count polled;  // as the program last knew it, for fi_poll

 private:
  Use<Domain> domain_;
  std::uint64_t flags_ = 0;
};

}  // namespace weir::provider
