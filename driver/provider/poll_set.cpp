#include "driver/provider/poll_set.hpp"

namespace weir::provider {
namespace {

fi_ops_poll poll_ops{.size = sizeof(fi_ops_poll),
                     .poll = entry<"fi_poll", &PollSet::poll>,
                     .poll_add = entry<"fi_poll_add", &PollSet::add>,
                     .poll_del = entry<"fi_poll_del", &PollSet::remove>};

bool has_entries(const Use<CompletionQueue>& queue) { return !queue->completions.empty(); }
bool has_changed(const Use<Counter>& counter) { return counter->count != counter->polled; }

}  // namespace

PollSet::PollSet(Domain& domain, const fi_poll_attr& attributes)
    : Object(FI_CLASS_POLL, nullptr, close_only<PollSet>), domain_(domain) {
  require(attributes.flags == 0, FI_EINVAL, "the flags must be 0");
  ops = &poll_ops;
}

int PollSet::add(fid_t member, std::uint64_t /*flags*/) {
  require(member != nullptr && (member->fclass == FI_CLASS_CQ || member->fclass == FI_CLASS_CNTR), FI_EINVAL,
          "a poll set takes only completion queues and counters");
  if (member->fclass == FI_CLASS_CQ) {
    queues_.emplace_back(object_of<CompletionQueue>(member));
  } else {
    counters_.emplace_back(object_of<Counter>(member));
  }
  return FI_SUCCESS;
}

int PollSet::remove(fid_t member, std::uint64_t /*flags*/) {
  const auto is_it = [&](const auto& use) { return &use->fid == member; };
  require(queues_.remove_if(is_it) + counters_.remove_if(is_it) > 0, FI_EINVAL,
          "the object is not in the set");
  return FI_SUCCESS;
}

int PollSet::poll(void** contexts, int count) {
  require(contexts != nullptr || count <= 0, FI_EINVAL, "the contexts are null");
  if (Port* const port = domain_->port()) {
    port->poll_until([&] {
      return std::ranges::any_of(queues_, has_entries) || std::ranges::any_of(counters_, has_changed);
    });
  }
  int found = 0;
  for (const auto& queue : queues_) {
    if (found < count && has_entries(queue)) contexts[found++] = queue->fid.context;
  }
  for (const auto& counter : counters_) {
    if (found >= count || !has_changed(counter)) continue;
    contexts[found++] = counter->fid.context;
    counter->polled = counter->count;
  }
  return found;
}

}  // namespace weir::provider
