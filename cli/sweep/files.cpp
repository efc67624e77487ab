#include "cli/sweep/files.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>
#include <sstream>
#include <thread>

namespace weir::sweep {

using namespace std::chrono_literals;
using sim::checked;

std::string read_text(const Path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

void replace_file(const Path& file, std::string_view text) {
  const Path draft = file.string() + ".partial";
  const std::string failure = "cannot write " + file.string();
  std::filesystem::remove(draft);
  const sim::Descriptor descriptor = open_to_append(draft);
  while (!text.empty())
    text.remove_prefix(checked(write(descriptor.get(), text.data(), text.size()), failure.c_str()));
  checked(fsync(descriptor.get()), failure.c_str());
  std::filesystem::rename(draft, file);
}

sim::Descriptor open_to_append(const Path& file) {
  const std::string failure = "cannot write " + file.string();
  return sim::Descriptor(
      checked(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), failure.c_str()));
}

int take_lock(const sim::Descriptor& descriptor, std::chrono::milliseconds patience) {
  for (constexpr auto pause = 20ms; flock(descriptor.get(), LOCK_EX | LOCK_NB) != 0; patience -= pause) {
    if (errno != EWOULDBLOCK || patience <= 0ms) return errno;
    std::this_thread::sleep_for(pause);
  }
  return 0;
}

std::optional<sim::Descriptor> lock(const Path& file, std::chrono::milliseconds patience) {
  sim::Descriptor descriptor = open_to_append(file);
  const int error = take_lock(descriptor, patience);
  if (error == EWOULDBLOCK) return std::nullopt;
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot lock " + file.string());
  return descriptor;
}

Path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool is_own_program_gone() {
  std::error_code missing;
  return !std::filesystem::equivalent("/proc/self/exe", own_program(), missing);
}

}  // namespace weir::sweep
