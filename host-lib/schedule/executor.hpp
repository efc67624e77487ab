// Runs a schedule, for blocking, non-blocking and persistent calls alike.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "host-lib/schedule/ready_steps.hpp"

namespace weir::host {

// All that an executor needs from its surroundings. A step that is left under way is later reported to
// Executor::finished().
class Transport {
 public:
  enum class Posted : std::uint8_t { finished, under_way, not_yet };

  virtual Posted send(StepIndex index, const Step& step, const std::byte* from) = 0;
  virtual void receive(StepIndex index, const Step& step, std::byte* to) = 0;
  virtual Posted offload(StepIndex index, const Step& step, const std::byte* from, std::byte* to) = 0;

  virtual void reduce(const std::byte* left, const std::byte* right, std::byte* to, Size bytes) = 0;
  virtual void copy(const std::byte* from, std::byte* to, Size bytes) = 0;

  // Takes what has come from the network.
  virtual void poll() = 0;

 protected:
  ~Transport() = default;
};

class Executor {
 public:
  Executor(const Schedule& schedule, Transport& transport) : schedule_(schedule), transport_(transport) {}

  // Again for each run. Nothing happens until advance().
  void start(const std::byte* input, std::byte* output);

  // Does all that can be done now. True if that was anything.
  bool advance();

  void finished(StepIndex index);

  [[nodiscard]] bool done() const { return unfinished_ == 0; }

  // A region's memory in this run.
  [[nodiscard]] std::byte* at(const Region& region) const;

 private:
  [[nodiscard]] bool is_dropped(const Step& step) const;
  void make_ready(StepIndex index);
  bool communicate();
  bool offload();
  void compute();

  const Schedule& schedule_;
  Transport& transport_;
  std::array<std::byte*, 3> spaces_{};
  std::unique_ptr<std::byte[]> scratch_;
  std::vector<std::uint32_t> awaited_;
  std::size_t unfinished_ = 0;

  std::vector<StepIndex> receives_;  // that are ready
  ReadySteps sends_, offloads_, local_;
  std::size_t receiving_ = 0;
};

}  // namespace weir::host
