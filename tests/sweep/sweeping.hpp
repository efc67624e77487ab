// A folder to run sweeps in, with a program that leaves a trace of each of its runs.
#pragma once

#include <algorithm>
#include <functional>
#include <sstream>
#include <thread>

#include "cli/sweep/child.hpp"
#include "cli/sweep/files.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {

using Lines = std::vector<std::string>;

inline bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 12'000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

class Sweeping : public testing::Test {
 protected:
  // `sh job.sh X` notes X in the file `began`. If there is a file `hold-X` it then starts a process that
  // spins until that has gone, and waits for it. It fails if there is a file `fail-X`.
  Sweeping() {
    folder.write("job.sh", R"(echo "$1" >> began
      (while [ -e "hold-$1" ]; do sleep 0.02; done) & wait
      [ ! -e "fail-$1" ] || exit 3)");
  }

  [[nodiscard]] Result weir_sweep(const std::string& arguments) const {
    return type(prefix + "exec weir sweep --out out " + arguments, {.folder = folder.path()});
  }

  [[nodiscard]] sweep::Child start_sweep(const std::string& arguments) const {
    const sim::Descriptor log = sweep::open_to_append(folder / "sweep.log");
    const std::string line =
        R"(cd "$1"; PATH="$0:$PATH"; )" + prefix + "exec weir sweep --out out " + arguments;
    return {{"sh", "-c", line, bin(), folder.path()}, log.get(), log.get()};
  }

  [[nodiscard]] Lines lines_of(const std::string& name) const {
    Lines lines;
    std::istringstream text(sweep::read_text(folder / name));
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return lines;
  }

  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(folder / name); }
  [[nodiscard]] bool has_begun(const std::string& value) const {
    return std::ranges::count(lines_of("began"), value) > 0;
  }
  void remove(const std::string& name) const { std::filesystem::remove_all(folder / name); }

  // All that a sweep starts works in the folder.
  [[nodiscard]] bool is_deserted() const {
    for (const std::filesystem::path& process : std::filesystem::directory_iterator("/proc")) {
      if (std::error_code gone; std::filesystem::equivalent(process / "cwd", folder.path(), gone))
        return false;
    }
    return true;
  }

  const TemporaryFolder folder;
  const std::string job = " -- run --compute none sh job.sh {x}";
  std::string prefix;  // shell commands to run first
};

}  // namespace weir::test
