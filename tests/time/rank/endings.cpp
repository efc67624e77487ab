// Ranks that end a run, or keep it from ending.
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <vector>

#include "driver/abi/channel.hpp"
#include "tests/time/rank/rank.hpp"

namespace weir::test {
namespace {

void deadlock(const std::string& way) {
  report("pid", getpid());
  if (self() == 3) return;
  if (self() == 4) pmi("cmd=barrier_in");
  if (self() == 5)
    weir_rank_on_stuck([](char* text, size_t size) { std::snprintf(text, size, "a word from rank 3"); });
  while (true) {
    weir_rank_enter("Receive");
    way == "polling" ? nic().poll() : nic().wait();
    weir_rank_leave();
  }
}

void deadlock_each_its_own_way(const std::string&) {
  weir_rank_on_stuck([](char* text, size_t size) {
    std::snprintf(text, size, self() == 40 ? "Barrier" : "Receive from rank %u", self() + 1);
  });
  receive();
}

// As a wild pointer would.
void overwrite_the_ring() {
  const int memory = std::atoi(std::getenv(abi::channel_variable));
  auto* slot = static_cast<abi::Slot*>(
      mmap(nullptr, sizeof(abi::Slot), PROT_READ | PROT_WRITE, MAP_SHARED, memory, abi::slot_offset(self())));
  slot->commands.bytes.fill(std::byte{0x5a});
  slot->commands.written += 4096;
}

// Rank 1 fails while rank 0 waits for it and the others compute.
void fail(const std::string& way) {
  report("pid", getpid());
  pmi("cmd=init pmi_version=1 pmi_subversion=1");
  weir_rank_count_collective(0, "allreduce", "switch", "tree", "", 8 * (self() + 1), 1000);
  pmi("cmd=barrier_in");
  if (self() == 0) receive();
  if (self() != 1) return compute_for(1h);

  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  if (way == "kill") raise(SIGKILL);
  if (way == "crash") {
    signal(SIGSEGV, SIG_DFL);  // in place of a sanitizer's handler
    raise(SIGSEGV);
  }
  if (way == "exit") std::exit(3);
  if (way == "vanish") std::exit(0);
  if (way.starts_with("abort")) pmi("cmd=abort exitcode=" + way.substr(5));
  if (way == "babble") pmi("cmd=sing");
  if (way == "oversleep") sleep(UINT_MAX);
  if (way == "misaddress") send(ranks());
  if (way == "overfill") send(0, 0, std::vector<std::byte>(100'000));
  if (way == "overwrite") overwrite_the_ring();
  block_for(1h);
}

void fail_after_finalize(const std::string&) {
  pmi("cmd=init pmi_version=1 pmi_subversion=1");
  pmi("cmd=finalize");
  if (self() == 1) std::exit(5);
  block_for(100ms);
  report("finished", 1);
}

// The fabric streams for minutes of wall-clock time, and no rank runs. Rank 2 then signals the launcher.
void signal_a_busy_launcher(const std::string& signal) {
  constexpr std::uint64_t length = 4ULL << 30;
  report("pid", getpid());
  const auto address = reinterpret_cast<std::uint64_t>(
      mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (self() == 0) require(nic().post(abi::Offer{1, {}, address, length, 0}), "an Offer is taken");
  if (self() == 1) {
    const auto offered = std::get<abi::Offered>(nic().wait()->event);
    require(nic().post(abi::Fetch{0, offered.offer, address, length, 0}), "a Fetch is taken");
  }
  if (self() == 2) {
    nic().wait(20us);
    weir_rank_charge_reduce(1ULL << 40);  // so as not to hold the fabric back
    block_for(50ms);
    const char* launcher = std::getenv("LAUNCHER");  // from a wrapper
    kill(launcher != nullptr ? std::atoi(launcher) : getppid(), std::stoi(signal));
  }
  receive();
}

void leave_a_daemon(const std::string&) {
  nic();
  const pid_t child = fork();
  if (child != 0) return report("pid", child);
  setsid();
  block_for(1h);
}

}  // namespace

Scenarios ending_scenarios() {
  return {{"deadlock", deadlock},
          {"deadlock_each_its_own_way", deadlock_each_its_own_way},
          {"fail", fail},
          {"fail_after_finalize", fail_after_finalize},
          {"signal_a_busy_launcher", signal_a_busy_launcher},
          {"leave_a_daemon", leave_a_daemon}};
}

}  // namespace weir::test
