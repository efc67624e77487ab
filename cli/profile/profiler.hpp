// Turns the ranks' journals into a run's profile, its trace and the recording of its compute.
#pragma once

#include <filesystem>
#include <memory>

#include "cli/launch/journal.hpp"
#include "cli/profile/overview.hpp"
#include "rtl-sim/fabric/fabric.hpp"

namespace weir::profile {

// An empty path is a file that is not wanted.
struct Files {
  std::filesystem::path profile, trace, recording;
};

// A file that cannot be written does not stop the run: keep() throws then.
class Profiler final : public launch::JournalListener {
 public:
  Profiler(Files files, const Platform& platform, const manager::Network& network);
  ~Profiler() override;

  void open(const sim::Channel& channel) override;
  void take_bursts(Rank rank, Bytes bytes) override;
  void take(Rank rank, Picoseconds time, const abi::Note& note, std::string_view text) override;
  void close(Picoseconds end) override;

  // None until it has been closed.
  [[nodiscard]] const std::optional<Overview>& overview() const { return overview_; }

  // Gives the files their names, if the run got as far as its network.
  void keep(const sim::FabricCounters& counters);

 private:
  struct Parts;

  template <class Step>
  void attempt(Step step);

  Files files_;
  const Platform& platform_;
  const manager::Network& network_;
  std::unique_ptr<Parts> parts_;
  Picoseconds end_{};
  std::optional<Overview> overview_;
  std::exception_ptr failure_;
};

}  // namespace weir::profile
