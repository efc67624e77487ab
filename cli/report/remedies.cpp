#include "cli/report/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/wording.hpp"
#include "host-lib/choice.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::report {
namespace {

using host::Limit;
using host::Reason;

constexpr const char* take_over_sooner = "--set manager.idle_time=10us --set manager.retry_calls=1";

// The key caps what the switch has, and 0 lifts the cap.
Remedy for_shortage(const Setting& setting, const std::string& key, const std::string& what) {
  if (const std::string cap = setting.key(key); !cap.empty() && cap != "0") {
    return {fmt::format("{} The platform allows only {} ({}); use all that the switch has.", what, cap, key),
            fmt::format("--set {}=0", key)};
  }
  return {
      what + " Free the communicators that the program no longer needs, or let idle ones give way sooner.",
      take_over_sooner};
}

std::optional<Remedy> remedy_for(Reason reason, const Setting& setting) {
  switch (reason) {
    case Reason::mode:
      return {{"This mode keeps every collective on the hosts. Turn offload on.", "--collectives auto"}};
    case Reason::one_rank:
      return {{"A communicator of one rank sends nothing, so there is nothing to gain."}};
    case Reason::no_data:
      return {{"These calls move no data and return at once, so there is nothing to gain."}};
    case Reason::no_tree:
      return {
          {"No switch runs alltoalls, scans, gatherv, scatterv or neighborhood collectives, and no option "
           "changes that. Where blocks are equal, call MPI_Gather or MPI_Scatter. Otherwise only another "
           "host algorithm (collectives.rules) or a faster network helps. To try links of twice the rate:",
           fmt::format("--set switch.cycle={}ps",
                       parse_time(setting.key("switch.cycle"), {}, std::chrono::seconds(1)).count() / 2)}};
    case Reason::intercommunicator:
      return {
          {"Switches serve intracommunicators only. Join the two groups with MPI_Intercomm_merge, and call "
           "the "
           "collective on the result."}};
    case Reason::user_operator:
      return {
          {"A switch cannot run the program's own function. Use a predefined operator, such as MPI_SUM, "
           "MPI_MAX "
           "or MPI_MAXLOC, in place of that of MPI_Op_create, or make it a custom operator "
           "(docs/operators.md)."}};
    case Reason::datatype:
      return {
          {"Switches reduce integers and floats of up to 64 bits. Use MPI_DOUBLE or MPI_INT64_T in place of "
           "long double and 128-bit types."}};
    case Reason::operation:
      if (setting.key("switch.configuration") == "full")
        return {
            {"No switch multiplies complex numbers. Reduce their logarithms with MPI_SUM. A custom operator "
             "must be in the configuration's custom_operators."}};
      return {
          {"This switch was built without that operator or type, as the standard one is without MPI_PROD. "
           "The "
           "full switch, which has 8 ports, has all but the complex product. A custom operator must be in "
           "the configuration's custom_operators.",
           "--set switch.configuration=full"}};
    case Reason::one_host:
      return {
          {"All members share one host and talk through its memory, so no switch is on their way. With a "
           "host for "
           "each rank they would use the network.",
           "--ppn 1"}};
    case Reason::rule:
      return {
          {"A rule in collectives.rules, or in the communicator's weir_collectives info, keeps these on the "
           "hosts. "
           "Remove it.",
           "--set collectives.rules="}};
    case Reason::slower:
      return {
          {"Weir's model expects the hosts to beat the switches at these sizes, so probably nothing is lost. "
           "To "
           "check, offload them anyway (with weir compare: --modes host,auto,switch).",
           "--collectives switch"}};
    case Reason::table_full:
      return for_shortage(setting, "switch.groups", "A switch had no table entry left for the communicator.");
    case Reason::no_window:
      return for_shortage(
          setting, "switch.windows",
          "A collective of over 2 KiB needs a window on each port of its tree, and none was free.");
    case Reason::earlier_mismatch:
      return {
          {"The ranks once disagreed on a collective's kind, root, length, operator or type, and the "
           "communicator "
           "has stayed on the hosts since. Correct the call that returned MPI_ERR_NOT_SAME."}};
  }
  return std::nullopt;
}

// Under SHArP's limits a shortage is of what they allow, and no key of Weir's own switches ends it.
std::optional<Remedy> remedy_under_sharp(std::string_view reason) {
  if (reason == describe(Limit::collective)) {
    return {
        {"This version of SHArP does not have the collective (sharp.collectives and "
         "sharp.streamed_collectives). Weir's own switches run it.",
         "--collectives switch"}};
  }
  if (reason == describe(Limit::arithmetic)) {
    return {
        {"This version of SHArP cannot compute the reduction (sharp.operators and sharp.types). Use a "
         "predefined operator and a type that it has, or see whether Weir's own switches can.",
         "--collectives switch"}};
  }
  if (reason == describe(Limit::too_short)) {
    return {
        {"SHArP runs this collective only on a streaming tree, which takes no vector shorter than "
         "sharp.streams_from. Send more in one call, or use Weir's own switches, which have no such limit.",
         "--collectives switch"}};
  }
  if (reason == describe(Reason::table_full) || reason == describe(Reason::no_window)) {
    return {
        {"SHArP allows only so many trees at once (sharp.trees, sharp.streaming_trees, "
         "sharp.streams_a_switch and sharp.streams_a_port). Free the communicators that the program no "
         "longer needs, or use Weir's own switches.",
         "--collectives switch"}};
  }
  return std::nullopt;
}

}  // namespace

Remedy remedy_for(const std::string& reason, const Setting& setting) {
  if (const std::optional<Remedy> remedy = remedy_under_sharp(reason); remedy && setting.has_sharp_limits)
    return *remedy;
  for (int number = 0; number <= static_cast<int>(Reason::earlier_mismatch); ++number) {
    const auto known = static_cast<Reason>(number);
    if (reason != host::describe(known)) continue;
    if (const std::optional<Remedy> remedy = remedy_for(known, setting)) return *remedy;
  }
  return {"This is a limit of the mode that was chosen. Weir's own switches may not have it.",
          "--collectives auto"};
}

std::vector<Fallback> fallbacks_of(const Run& run) {
  std::vector<Fallback> all;
  for (const Collective& row : run.collectives) {
    if (row.path == "switch") continue;
    auto same = std::ranges::find(all, row.reason, &Fallback::reason);
    if (same == all.end()) same = all.insert(same, {row.reason});
    add_once(same->collectives, row.name);
    same->calls += row.calls;
    same->seconds += row.seconds;
  }
  for (std::size_t i = 0; run.profile && i < run.profile->calls.size(); ++i) {
    constexpr std::size_t most_named = 100;
    const Calls& calls = run.profile->calls[i];
    const auto same = std::ranges::find(all, calls.reason, &Fallback::reason);
    if (calls.path != "host" || same == all.end()) continue;
    same->transfer += calls.transfer / run.profile->ranks;
    if (same->communicators.size() < most_named) add_once(same->communicators, calls.family.label());
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Fallback& each) { return std::pair(each.transfer, each.seconds); });
  return all;
}

}  // namespace weir::report
