#include "mpich-netmod/netmod/stuck.hpp"
#include "rtl-sim/platform/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace weir::netmod {
namespace {

// Each text, and how often it applies. Sorted, so that the order of requests in memory does not show.
using Items = std::map<std::string, int>;

constexpr std::size_t most_items = 4;

std::string describe(MPI_Comm handle) {
  const weir_comm comm = mpich->comm(handle);
  if (comm.name[0] != '\0') return comm.name;
  return comm.inter ? "an intercommunicator" : fmt::format("a communicator of {} ranks", comm.size);
}

std::string describe(const weir_pending& pending) {
  if (pending.what == weir_pending::WEIR_GENERALIZED) return "a generalized request";
  const char* const what = pending.what == weir_pending::WEIR_SEND      ? "a send to"
                           : pending.what == weir_pending::WEIR_RECEIVE ? "a receive from"
                                                                        : "a message from";
  return fmt::format("{} {} with {} on {}", what,
                     pending.peer == MPI_ANY_SOURCE ? "any rank" : fmt::format("rank {}", pending.peer),
                     pending.tag == MPI_ANY_TAG ? "any tag" : fmt::format("tag {}", pending.tag),
                     describe(pending.comm));
}

std::string describe(const Operation& operation) {
  const Call& call = operation.call();
  const bool names_root = call.has_root() && !call.comm().inter;
  return fmt::format("{}{} on {}, {}", host::name_of(call.collective()),
                     names_root ? fmt::format(" with root {}", call.arguments().root) : "",
                     describe(call.arguments().comm),
                     operation.in_switch() ? "in the switch" : "on the hosts");
}

std::string as_members(std::vector<int> ranks) {
  std::ranges::sort(ranks);
  std::string text;
  for (const auto& [first, last] : ranges_in(ranks))
    text += fmt::format("{}{}-{}", text.empty() ? "" : ",", first, last);
  return text;
}

bool needs_every_member(const Operation& operation) {
  using host::Collective;
  const Collective family = host::family_of(operation.call().collective());
  return operation.in_switch() || family == Collective::barrier || family == Collective::allreduce;
}

// From these lines of all ranks, cli/launch/missing_ranks.hpp finds the members that have not come.
std::string describe_progress(const Collectives& collectives) {
  // The world has context 0. While it lives, a later line overrules this one.
  std::string lines = fmt::format("\nbegun 0 {}", collectives.calls_of_freed_world());
  for (const auto& [handle, communicator] : collectives.communicators())
    lines += fmt::format("\nbegun {} {}", mpich->comm(handle).context_id, communicator->calls());
  std::size_t listed = 0;
  for (const auto& [ticket, operation] : collectives.under_way()) {
    const Call& call = operation->call();
    if (!operation->running() || call.comm().inter || listed++ >= most_items) continue;
    const bool is_persistent = call.arguments().form == WEIR_PERSISTENT;
    lines += fmt::format("\nin {} {} {:d} {} {}, {} {} of {}", call.comm().context_id,
                         is_persistent ? 0 : operation->number(), !needs_every_member(*operation),
                         as_members(operation->world_ranks()), host::name_of(call.collective()),
                         is_persistent ? "persistent request" : "collective", operation->number(),
                         describe(call.arguments().comm));
  }
  return lines;
}

std::string describe_call(const Collectives& collectives) {
  Items items;
  for (const auto& [ticket, operation] : collectives.under_way()) {
    if (operation->running()) ++items[describe(*operation)];
  }
  mpich->each_pending(
      [](const weir_pending* pending, void* state) {
        error_of([&] { ++(*static_cast<Items*>(state))[describe(*pending)]; });
      },
      &items);

  std::string text = mpich->current_call();
  std::size_t listed = 0;
  for (const auto& [item, times] : items) {
    if (listed == most_items) return fmt::format("{}; and {} more", text, items.size() - listed);
    text += (listed++ == 0 ? ", for " : "; ") + item + (times > 1 ? fmt::format(" ({} of them)", times) : "");
  }
  return text;
}

}  // namespace

std::string describe_waiting(const Collectives& collectives) {
  return describe_call(collectives) + describe_progress(collectives);
}

}  // namespace weir::netmod
