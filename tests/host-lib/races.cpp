#include "tests/host-lib/races.hpp"

#include <algorithm>

#include "tests/host-lib/checker.hpp"

namespace weir::test {
namespace {

using host::Region;
using host::Space;
using host::Step;

constexpr int nobody = -1;

struct Use {
  int step, earlier;
};

struct CellUses {
  int writer = nobody, latest_reader = nobody;
};

void check_shape(const Step& step, const std::array<host::Size, 3>& sizes, bool may_write_output) {
  for (const Region& region : {step.from, step.with, step.to}) {
    if (region.bytes == 0) continue;
    require(region.offset >= 0 && region.end() <= sizes[static_cast<int>(region.space)],
            "a step leaves its buffer");
    require(region.offset % cell_bytes == 0 && region.bytes % cell_bytes == 0, "a step cuts an element");
  }
  const bool is_writable =
      step.to.space == Space::scratch || (step.to.space == Space::output && may_write_output);
  require(step.to.bytes == 0 || is_writable, "a step writes what is only given");
  if (step.kind == Step::Kind::copy) require(step.from.bytes == step.to.bytes, "a copy's ends differ");
  if (step.kind != Step::Kind::reduce) return;
  for (const Region& operand : {step.from, step.with}) {
    require(operand.bytes == step.to.bytes && (operand == step.to || !operand.overlaps(step.to)),
            "an operand does not fit its result");
  }
}

}  // namespace

void check_for_races(const host::Schedule& schedule, const std::array<host::Size, 3>& sizes,
                     bool may_write_output) {
  std::array<std::vector<CellUses>, 3> cells;
  for (const int space : {1, 2}) cells[space].resize(sizes[space] / cell_bytes);
  std::vector<Use> readers;
  std::vector<int> last_waiter(schedule.steps.size(), nobody);

  for (int index = 0; index < std::ssize(schedule.steps); ++index) {
    const Step& step = schedule.steps[index];
    check_shape(step, sizes, may_write_output);
    const auto follows = [&](int earlier) {
      if (earlier == nobody || earlier == index || std::exchange(last_waiter[earlier], index) == index)
        return;
      require(std::ranges::binary_search(schedule.waiters_of(earlier), index), "two steps race");
    };
    const Region ballot = step.when == Step::When::always ? Region{} : schedule.ballot;
    for (const Region* region : {&ballot, &step.from, &step.with, &step.to}) {
      if (region->space == Space::input) continue;
      for (host::Size at = region->offset; at < region->end(); at += cell_bytes) {
        CellUses& cell = cells[static_cast<int>(region->space)][at / cell_bytes];
        follows(cell.writer);
        if (region != &step.to) {
          readers.push_back({index, std::exchange(cell.latest_reader, static_cast<int>(readers.size()))});
          continue;
        }
        for (int use = cell.latest_reader; use != nobody; use = readers[use].earlier)
          follows(readers[use].step);
        cell = {index};
      }
    }
  }
}

}  // namespace weir::test
