#include "cli/launch/process_table.hpp"

#include <dirent.h>

#include <fstream>
#include <memory>
#include <sstream>
#include <string>

namespace weir::launch {
namespace {

// Processes come and go while this reads, so a missing folder is no error.
std::vector<pid_t> numbered_entries(const std::string& folder) {
  std::vector<pid_t> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    if (const pid_t number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
  }
  return numbers;
}

struct Stat {
  char state = 0;
  pid_t parent = 0;
  std::uint64_t cpu_ticks = 0;
  unsigned threads = 0;

  [[nodiscard]] bool has_ended() const { return state == 'Z' || state == 'X'; }
  [[nodiscard]] bool is_asleep() const { return state == 'S' || has_ended(); }
};

// The fields are numbered as in proc(5).
std::optional<Stat> read_stat(const std::string& folder) {
  std::string text;
  std::getline(std::ifstream(folder + "/stat"), text, '\0');
  const std::size_t end_of_name = text.rfind(')');
  if (end_of_name == std::string::npos) return std::nullopt;

  std::istringstream fields(text.substr(end_of_name + 1));
  Stat stat;
  fields >> stat.state >> stat.parent;
  for (int field = 5; field <= 20; ++field) {
    std::int64_t value = 0;
    fields >> value;
    if (field >= 14 && field <= 17) stat.cpu_ticks += value;
    if (field == 20) stat.threads = value;
  }
  return stat;
}

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

}  // namespace

std::optional<ProcessStatus> status_of(pid_t process) {
  const std::optional<Stat> stat = read_stat(folder_of(process));
  if (!stat) return std::nullopt;
  ProcessStatus status{stat->has_ended() && stat->threads <= 1, stat->is_asleep(), stat->cpu_ticks,
                       stat->parent, stat->state == 't'};
  if (stat->threads > 1) {
    const std::string tasks = folder_of(process) + "/task/";
    for (const pid_t thread : numbered_entries(tasks)) {
      const std::optional<Stat> of_thread = read_stat(tasks + std::to_string(thread));
      if (of_thread && !of_thread->is_asleep()) status.is_asleep = false;
    }
  }
  return status;
}

std::vector<pid_t> processes_with(const std::string& variable) {
  std::vector<pid_t> found = numbered_entries("/proc");
  std::erase_if(found, [&](pid_t process) {
    std::ifstream environment(folder_of(process) + "/environ");
    for (std::string entry; std::getline(environment, entry, '\0');) {
      if (entry == variable) return false;
    }
    return true;
  });
  return found;
}

ProcessTree::ProcessTree() {
  for (const pid_t process : numbered_entries("/proc")) {
    if (const std::optional<Stat> stat = read_stat(folder_of(process)))
      children_.emplace(stat->parent, process);
  }
}

std::vector<pid_t> ProcessTree::children(pid_t process) const {
  std::vector<pid_t> found;
  const auto [first, last] = children_.equal_range(process);
  for (auto child = first; child != last; ++child) found.push_back(child->second);
  return found;
}

std::vector<pid_t> ProcessTree::with_descendants(pid_t process) const {
  std::vector<pid_t> found{process};
  for (std::size_t next = 0; next < found.size() && next <= children_.size(); ++next) {
    for (const pid_t child : children(found[next])) found.push_back(child);
  }
  return found;
}

}  // namespace weir::launch
