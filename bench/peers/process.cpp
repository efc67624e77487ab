#include "bench/peers/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "cli/launch/process_table.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::speed {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* output_file = "output.txt";
constexpr int sample_milliseconds = 200, grace_milliseconds = 5000;

volatile std::sig_atomic_t interrupted = 0;

std::vector<double> find_numbers(const std::string& text, const std::string& label) {
  std::vector<double> numbers;
  for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1)) {
    const char* start = text.c_str() + at + label.size();
    char* end = nullptr;
    const double number = std::strtod(start, &end);
    if (end != start) numbers.push_back(number);
  }
  return numbers;
}

std::string tail(const std::string& text) {
  return text.substr(text.size() - std::min<std::size_t>(text.size(), 1500));
}

pid_t spawn(const std::filesystem::path& folder, Words words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_file,
                                   O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + words[0]);
  return process;
}

// A page that several processes share counts once in this sum.
double proportional_bytes(pid_t root) {
  double bytes = 0;
  for (const pid_t process : launch::ProcessTree().with_descendants(root)) {
    const std::string rollup = read_file(fmt::format("/proc/{}/smaps_rollup", process));
    for (const double kibibytes : find_numbers(rollup, "\nPss:")) bytes += 1024 * kibibytes;
  }
  return bytes;
}

bool ends_within(const sim::Descriptor& process, int milliseconds) {
  pollfd ended{process.get(), POLLIN, 0};
  return poll(&ended, 1, milliseconds) > 0;
}

double seconds_of(const timeval& time) { return time.tv_sec + 1e-6 * time.tv_usec; }

}  // namespace

std::vector<double> Usage::numbers_after(const std::string& label) const {
  return find_numbers(output, label);
}

double Usage::last_number_after(const std::string& label) const {
  const std::vector<double> numbers = numbers_after(label);
  if (numbers.empty()) {
    throw std::runtime_error(fmt::format("no '{}' in the output, which ends:\n{}", label, tail(output)));
  }
  return numbers.back();
}

Usage run_in(const std::filesystem::path& folder, const Command& command, std::chrono::seconds limit) {
  const Clock::time_point started = Clock::now();
  const pid_t process = spawn(folder, command.words);
  const sim::Descriptor handle(sim::checked(syscall(SYS_pidfd_open, process, 0), "cannot watch a process"));

  double sampled_bytes = 0;
  std::string failure;
  while (failure.empty() && !ends_within(handle, sample_milliseconds)) {
    if (command.samples_memory) sampled_bytes = std::max(sampled_bytes, proportional_bytes(process));
    if (Clock::now() - started > limit) failure = fmt::format("ran past --timeout, {} s", limit.count());
    if (interrupted != 0) failure = "was interrupted";
  }
  if (!failure.empty()) {
    kill(process, SIGTERM);
    if (!ends_within(handle, grace_milliseconds)) kill(process, SIGKILL);
  }

  int status = 0;
  rusage used{};
  sim::checked(wait4(process, &status, 0, &used), "cannot wait for a process");
  Usage usage{seconds_of(used.ru_utime) + seconds_of(used.ru_stime),
              std::chrono::duration<double>(Clock::now() - started).count(),
              command.samples_memory ? sampled_bytes : 1024.0 * used.ru_maxrss,
              read_file(folder / output_file)};
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (failure.empty() && code != command.good_status) failure = fmt::format("ended with status {}", code);
  if (failure.empty()) return usage;
  throw std::runtime_error(
      fmt::format("`{}` {}\n{}", fmt::join(command.words, " "), failure, tail(usage.output)));
}

void catch_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) { interrupted = 1; });
}

std::string read_file(const std::filesystem::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

}  // namespace weir::speed
