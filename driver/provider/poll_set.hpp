// Completion queues and counters that are polled together.
#pragma once

#include <list>

#include "driver/provider/completion_queue.hpp"
#include "driver/provider/counter.hpp"

namespace weir::provider {

class PollSet : public Object<fid_poll> {
 public:
  PollSet(Domain& domain, const fi_poll_attr& attributes);

  int add(fid_t member, std::uint64_t flags);
  int remove(fid_t member, std::uint64_t flags);
  int poll(void** contexts, int count);

 private:
  Use<Domain> domain_;
  std::list<Use<CompletionQueue>> queues_;
  std::list<Use<Counter>> counters_;
};

}  // namespace weir::provider
