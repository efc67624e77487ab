// All that goes into one switch of a run and comes out of it, whichever engine simulates it.
#pragma once

#include <functional>

#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// Cycles never go back among the packets of one port and direction, among its credits, or among the writes.
class Recorder {
 public:
  virtual ~Recorder() = default;

  virtual void configured(std::span<const hw::TableWrite> writes) = 0;
  virtual void written(Cycle cycle, const hw::TableWrite& write) = 0;
  virtual Ports& inputs() = 0;
  virtual Ports& outputs() = 0;

  // It has heard of all inputs before cycle `end` and all outputs up to it. The flits of their payloads that
  // pass later may not be filled yet.
  virtual void reached(Cycle end) = 0;

  // The run is over, and the switch has gone on alone until `end`, to let out what was inside it. Must not
  // throw.
  virtual void ended(Cycle end) = 0;
};

using MakeEngine = std::function<std::unique_ptr<SwitchEngine>(Ports& outputs)>;

// Behaves as the engine that `make` makes. The recorder must outlive it.
std::unique_ptr<SwitchEngine> make_recorded_engine(const MakeEngine& make, Recorder& recorder,
                                                   Ports& outputs);

}  // namespace weir::sim
