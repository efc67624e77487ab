// Which earlier steps have written and read each byte of one space.
#pragma once

#include <map>
#include <memory_resource>
#include <vector>

#include "host-lib/schedule/schedule.hpp"

namespace weir::host {

inline constexpr StepIndex no_step = ~StepIndex{0};

class Hazards {
 public:
  // Each records a use, and adds to `earlier` the steps that it must wait for. Some may be `no_step`.
  void read(const Region& region, StepIndex step, std::vector<StepIndex>& earlier);
  void write(const Region& region, StepIndex step, std::vector<StepIndex>& earlier);

 private:
  // Readers are linked lists that share their tails, so splitting a run copies none.
  struct Reader {
    StepIndex step;
    std::uint32_t next;
  };

  struct Uses {
    StepIndex writer = no_step;
    std::uint32_t readers = 0;
  };

  // A run lasts from its key to the next.
  using Runs = std::pmr::map<Size, Uses>;

  // `next` is the first run that does not begin before the offset.
  Runs::iterator split_at(Runs::iterator next, Size offset);
  std::pair<Runs::iterator, Runs::iterator> runs_of(const Region& region);

  std::pmr::monotonic_buffer_resource arena_;
  Runs runs_{&arena_};
  std::vector<Reader> readers_{{no_step, 0}};
};

}  // namespace weir::host
