#include "driver/clock/rank.h"

#include "driver/clock/call_log.hpp"
#include "driver/clock/rank_clock.hpp"
#include "driver/clock/real.hpp"

namespace weir::driver {
namespace {

// Name, path, algorithm and reason.
using Labels = std::array<const char*, 4>;

constexpr std::size_t most_tallies = std::tuple_size_v<decltype(abi::Slot::tallies)>;

// The addresses under which each tally was last found, which spare comparing the texts.
constinit std::array<Labels, most_tallies> last_labels{};

constinit const char* latest_path = "";
constinit const char* latest_algorithm = "";
constinit const char* latest_reason = "";

abi::CollectiveTally& find_tally(abi::Slot& slot, const Labels& labels) {
  const std::size_t used = slot.tallies_used;
  for (std::size_t i = 0; i < used; ++i) {
    if (last_labels[i] == labels) return slot.tallies[i];
  }
  const auto [name, path, algorithm, reason] = labels;
  for (std::size_t i = 0; i < used; ++i) {
    abi::CollectiveTally& tally = slot.tallies[i];
    if (tally.name.holds(name) && tally.path.holds(path) && tally.algorithm.holds(algorithm) &&
        tally.reason.holds(reason)) {
      last_labels[i] = labels;
      return tally;
    }
  }
  if (used == most_tallies) return slot.tallies.back();

  abi::CollectiveTally& tally = slot.tallies[used];
  const bool is_last = used + 1 == most_tallies;
  tally.name.assign(is_last ? "other" : name);
  tally.path.assign(is_last ? "" : path);
  tally.algorithm.assign(is_last ? "" : algorithm);
  tally.reason.assign(is_last ? "too many kinds of call to list" : reason);
  ++slot.tallies_used;
  return tally;
}

}  // namespace
}  // namespace weir::driver

using namespace weir;
using namespace weir::driver;

void weir_rank_enter(const char* call) {
  if (is_simulated()) enter_library(call);
}

void weir_rank_leave() {
  if (is_simulated()) leave_library();
}

int weir_rank_is_nested() { return is_nested_call() ? 1 : 0; }

int64_t weir_rank_now() { return is_simulated() ? now().count() : 0; }

double weir_rank_read_clock() {
  using Seconds = std::chrono::duration<double>;
  return (is_simulated() ? Seconds(read_clock()) : Seconds(real_time(CLOCK_MONOTONIC))).count();
}

void weir_rank_charge_copy(size_t bytes, int contiguous) {
  if (!is_simulated() || (contiguous != 0 && bytes > abi::max_inline_bytes)) return;
  const LibraryCall call("a copy");
  charge_bytes(bytes, keeper_link().settings().copy_bandwidth);
}

void weir_rank_charge_reduce(size_t bytes) {
  if (!is_simulated()) return;
  const LibraryCall call("a reduction");
  charge_bytes(bytes, keeper_link().settings().reduce_bandwidth);
}

void weir_rank_count_collective(int communicator, const char* name, const char* path, const char* algorithm,
                                const char* reason, uint64_t bytes, int64_t picoseconds) {
  if (!is_simulated()) return;
  const LibraryCall call(name);
  if (!keeper_link().is_attached()) return;
  abi::CollectiveTally& tally = find_tally(keeper_link().slot(), {name, path, algorithm, reason});
  ++tally.calls;
  tally.bytes += bytes;
  tally.time += Picoseconds(picoseconds);
  log_collective(communicator, &tally - keeper_link().slot().tallies.data(), bytes,
                 now() - Picoseconds(picoseconds));
  latest_path = path;
  latest_algorithm = algorithm;
  latest_reason = reason;
}

void weir_rank_last_collective(const char** path, const char** algorithm, const char** reason) {
  *path = latest_path;
  *algorithm = latest_algorithm;
  *reason = latest_reason;
}

void weir_rank_on_stuck(void (*describe)(char* text, size_t size)) { keeper_link().on_stuck(describe); }
