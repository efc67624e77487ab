#include "driver/provider/counter.hpp"

#include "driver/provider/completion_queue.hpp"

namespace weir::provider {
namespace {

fi_ops object_ops{.size = sizeof(fi_ops),
                  .close = entry<"fi_close", &close_object<Counter>>,
                  .bind = unsupported,
                  .control = entry<"fi_control", &Counter::control>,
                  .ops_open = unsupported};

fi_ops_cntr counter_ops{.size = sizeof(fi_ops_cntr),
                        .read = entry<"fi_cntr_read", &Counter::read<&Count::successes>>,
                        .readerr = entry<"fi_cntr_readerr", &Counter::read<&Count::errors>>,
                        .add = entry<"fi_cntr_add", &Counter::add<&Count::successes>>,
                        .set = entry<"fi_cntr_set", &Counter::set<&Count::successes>>,
                        .wait = entry<"fi_cntr_wait", &Counter::wait>,
                        .adderr = entry<"fi_cntr_adderr", &Counter::add<&Count::errors>>,
                        .seterr = entry<"fi_cntr_seterr", &Counter::set<&Count::errors>>};

}  // namespace

Counter::Counter(Domain& domain, const fi_cntr_attr& attributes, void* context)
    : Object(FI_CLASS_CNTR, context, object_ops), domain_(domain) {
  require(attributes.events == FI_CNTR_EVENTS_COMP, FI_ENOSYS, "a counter counts only FI_CNTR_EVENTS_COMP");
  require(attributes.flags == 0, FI_EINVAL, "the flags must be 0");
  check_wait_object(attributes.wait_obj);
  ops = &counter_ops;
}

int Counter::control(int command, void* argument) {
  if (command != FI_GETOPSFLAG && command != FI_SETOPSFLAG) return -FI_ENOSYS;
  require(argument != nullptr, FI_EINVAL, "the flags are null");
  auto& flags = *static_cast<std::uint64_t*>(argument);
  if (command == FI_SETOPSFLAG) flags_ = flags;
  flags = flags_;
  return FI_SUCCESS;
}

int Counter::wait(std::uint64_t threshold, int timeout) {
  const std::uint64_t errors = count.errors;
  if (Port* const port = domain_->port())
    port->wait_until([&] { return count.successes >= threshold || count.errors != errors; }, timeout);
  if (count.successes >= threshold) return FI_SUCCESS;
  return count.errors != errors ? -FI_EAVAIL : -FI_ETIMEDOUT;
}

}  // namespace weir::provider
