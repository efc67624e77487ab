// A `weir run` that goes on while the test does something to it.
#pragma once

#include <functional>
#include <set>

#include "tests/cli/weir.hpp"

namespace weir::test {

// Whether it comes true in time.
bool comes_true(const std::function<bool()>& claim, std::chrono::seconds within);

class BackgroundRun {
 public:
  // In a process group of its own, as a shell would start it, and with --out.
  explicit BackgroundRun(const Arguments& arguments);
  ~BackgroundRun();
  BackgroundRun(const BackgroundRun&) = delete;
  BackgroundRun& operator=(const BackgroundRun&) = delete;

  [[nodiscard]] pid_t launcher() const { return launcher_; }

  // All that live and descend from the launcher, or did; and the launcher.
  [[nodiscard]] std::vector<pid_t> processes() const;

  // Until the program has printed "started".
  void await_start() const;
  [[nodiscard]] std::string out() const { return read_file(folder_ / "out"); }

  // The status is -1 if the launcher has not ended in time.
  Result await_end(std::chrono::seconds within);

  // The names in the folder of --out.
  [[nodiscard]] std::set<std::string> results() const;

 private:
  TemporaryFolder folder_;
  std::string mark_ = "WEIR_TEST_RUN=" + folder_.path().string();
  pid_t launcher_ = 0;
  bool has_ended_ = false;
};

}  // namespace weir::test
