#include "cli/launch/processes.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "cli/launch/mpi_choice.hpp"
#include "cli/launch/process_table.hpp"
#include "cli/launch/rank_command.hpp"
#include "driver/clock/run_protocol.hpp"

namespace weir::launch {
namespace {

using sim::checked;
using sim::Descriptor;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns the limit as it was.
rlimit allow_many_sockets() {
  rlimit original{};
  checked(getrlimit(RLIMIT_NOFILE, &original), "getrlimit");
  const rlimit raised{original.rlim_max, original.rlim_max};
  checked(setrlimit(RLIMIT_NOFILE, &raised), "setrlimit");
  return original;
}

// Both make the switches between ranks cheaper, so a refusal costs only speed. A batch process that wakes
// takes no core from the keeper, and ranks with equal addresses share what the branch predictor has learnt.
void favour_context_switches() {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &no_priority);
  constexpr unsigned long query = 0xffffffff;
  if (const int persona = personality(query); persona != -1) personality(persona | ADDR_NO_RANDOMIZE);
}

}  // namespace

Processes::Processes(const Job& job, const sim::Channel& channel, const Signals& signals)
    : job_(job),
      environment_(rank_environment(job.environment)),
      signals_(signals),
      original_file_limit_(allow_many_sockets()),
      pmi_number_(checked(fcntl(channel.doorbell(), F_DUPFD_CLOEXEC, channel.doorbell()), "fcntl")) {
  bystanders_ = adopted();
  if (job.command.empty()) throw std::invalid_argument("no program to run");
  choose_mpi(job.mpi, environment_);
  environment_[driver::run_tag_variable] = janitor_.emplace(job.unfinished_files).tag();
  environment_.erase(driver::stop_variable);
  if (const std::optional<Picoseconds> stop = job.debugging.stop_after)
    environment_[driver::stop_variable] = std::to_string(stop->count());
  environment_[abi::channel_variable] = std::to_string(channel.memory());
  environment_["PMI_FD"] = std::to_string(pmi_number_.get());
  environment_["PMI_SIZE"] = std::to_string(channel.ranks());
  checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt the ranks' orphans");
}

Processes::~Processes() {
  kill_all();
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

Descriptor Processes::start_next() {
  const Rank rank = pids_.size();
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
          "cannot create a rank's PMI socket");
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);

  // If the first rank starts, so will the others, and they need not be waited for.
  ends = {-1, -1};
  if (rank == 0) checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  const Descriptor failures(ends[0]);
  Descriptor failure_pipe(ends[1]);

  const pid_t pid = fork();
  if (pid < 0) {
    throw std::invalid_argument(fmt::format("cannot start rank {}: {}{}", rank, std::strerror(errno),
                                            errno == EAGAIN ? "; too many processes (ulimit -u)" : ""));
  }
  if (pid == 0) become_rank(rank, theirs.get(), failure_pipe.get());
  pids_.push_back(pid);
  alive_.emplace(pid, rank);

  failure_pipe = {};
  if (int error = 0; rank == 0 && read(failures.get(), &error, sizeof error) > 0) {
    const std::string& program = job_.command[0];
    const bool lacks_slash =
        error == ENOENT && access(program.c_str(), X_OK) == 0 && program.find('/') == std::string::npos;
    throw std::invalid_argument(fmt::format("cannot run {}: {}{}", program, std::strerror(error),
                                            lacks_slash ? fmt::format(" (try ./{})", program) : ""));
  }
  return ours;
}

void Processes::become_rank(Rank rank, int pmi_socket, int failure_pipe) {
  constexpr int cannot_run = 127;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launcher_) _exit(cannot_run);

  dup2(pmi_socket, pmi_number_.get());
  if (rank != job_.debugging.rank.value_or(0)) dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  setrlimit(RLIMIT_NOFILE, &original_file_limit_);
  favour_context_switches();
  // Ctrl-C reaches the ranks too, and they must live to say what they wait for.
  if (rank != job_.debugging.rank) signal(SIGINT, SIG_IGN);
  sigprocmask(SIG_SETMASK, &signals_.original_mask(), nullptr);

  environment_["PMI_RANK"] = environment_[abi::rank_variable] = std::to_string(rank);
  std::vector<std::string> command = rank_command(job_, rank, environment_);
  std::vector<std::string> entries;
  for (const auto& [name, value] : environment_) entries.push_back(fmt::format("{}={}", name, value));
  std::vector<char*> variables = pointers_to(entries);
  environ = variables.data();  // for the search of PATH too
  execvp(command[0].c_str(), pointers_to(command).data());

  const int error = errno;
  if (write(failure_pipe, &error, sizeof error) < 0)
    dprintf(STDERR_FILENO, "weir: %s\n", std::strerror(error));
  _exit(cannot_run);
}

std::optional<Processes::Exit> Processes::reap() {
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (const auto found = alive_.extract(pid)) return Exit{found.mapped(), status};
    if (janitor_->has_died(pid)) return Exit{std::nullopt, status};
    std::erase(bystanders_, pid);
  }
  return std::nullopt;
}

// The children of a process that is killed become ours, so this goes on until there are none.
void Processes::kill_all() {
  std::vector<pid_t> victims;
  victims.reserve(alive_.size());
  for (const auto& entry : std::exchange(alive_, {})) victims.push_back(entry.first);
  do {
    std::erase_if(victims, [](pid_t pid) { return kill(pid, SIGKILL) != 0; });
    for (const pid_t pid : victims) waitpid(pid, nullptr, 0);
    janitor_->dismiss();
    victims = adopted();
    std::erase_if(victims, [](pid_t pid) { return kill(pid, 0) != 0; });  // it has become another user's
  } while (!victims.empty());
}

// An orphan has become the launcher's child, and is known by the run's tag.
bool Processes::is_of_the_run(pid_t process) const {
  constexpr int most_generations = 100;
  pid_t ancestor = process;
  for (int generation = 0; generation < most_generations && ancestor > 1; ++generation) {
    if (alive_.contains(ancestor)) return true;
    ancestor = status_of(ancestor).value_or(ProcessStatus{}).parent;
  }
  const std::string tag = fmt::format("{}={}", driver::run_tag_variable, janitor_->tag());
  return std::ranges::count(processes_with(tag), process) > 0;
}

std::vector<pid_t> Processes::adopted() const {
  if (siginfo_t any{}; waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return {};
  std::vector<pid_t> children = ProcessTree().children(launcher_);
  std::erase_if(children, [&](pid_t pid) { return std::ranges::count(bystanders_, pid) > 0; });
  return children;
}

}  // namespace weir::launch
