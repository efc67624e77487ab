#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <numeric>
#include <vector>

#include "tests/time/rank/rank.hpp"

namespace weir::test {
namespace {

template <class Take>
std::uint64_t next_tag(Take take) {
  while (true) {
    const std::optional<driver::Delivery> delivery = take();
    if (const auto* message = delivery ? std::get_if<abi::Received>(&delivery->event) : nullptr) {
      return message->envelope.tag;
    }
  }
}

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

driver::QueuePair& nic() {
  static driver::QueuePair* const pair = driver::QueuePair::open();
  require(pair != nullptr, "the NIC opens");
  return *pair;
}

void report(const std::string& name, std::int64_t value) {
  dprintf(STDOUT_FILENO, "%s.%s %" PRId64 "\n", std::getenv("WEIR_RANK"), name.c_str(), value);
}

void require(bool holds, const char* claim) {
  if (holds) return;
  dprintf(STDERR_FILENO, "it is not true that %s\n", claim);
  _exit(99);
}

Picoseconds time_taken(const std::function<void()>& action) {
  const Picoseconds start = now();
  action();
  return now() - start;
}

void send(Rank peer, std::uint64_t tag, Bytes bytes) {
  require(nic().post(abi::Send{peer, {.tag = tag}}, {&bytes, 1}), "the send queue has room");
}

std::uint64_t receive() {
  return next_tag([] { return nic().wait(); });
}

std::uint64_t receive_by_polling() {
  return next_tag([] { return nic().poll(); });
}

std::uint64_t sum_over_ranks(std::uint64_t mine) {
  constexpr abi::GroupHandle world = 1;
  static std::uint64_t sequence = 0;
  weir_rank_enter("sum");
  if (sequence == 0) {
    std::vector<std::uint16_t> members(ranks());
    std::iota(members.begin(), members.end(), 0);
    const Bytes list = as_bytes(std::span(members));
    require(nic().post(abi::Join{world, 0}, {&list, 1}), "a Join is taken");
  }
  const hw::Signature signature{hw::Collective::allreduce, hw::Operator::sum, hw::ElementType::uint64, 0,
                                sizeof mine};
  const abi::Part whole{0, sizeof mine, 0};
  const Bytes operand = as_bytes(std::span(&mine, 1));
  require(nic().post(abi::Collective{world, sequence++, signature, whole, whole, 0}, {&operand, 1}),
          "a sum is taken");
  const Bytes result = nic().wait()->bytes;
  require(result.size() == sizeof mine, "a sum has a result");
  std::ranges::copy(result, reinterpret_cast<std::byte*>(&mine));
  weir_rank_leave();
  return mine;
}

void compute_for(std::chrono::nanoseconds cpu_time) {
  const auto end = thread_cpu_time() + cpu_time;
  while (thread_cpu_time() < end) continue;
}

void block_for(std::chrono::nanoseconds wall_time) {
  const timespec span{wall_time / 1s, (wall_time % 1s).count()};
  syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &span, nullptr);
}

std::string pmi(const std::string& request) {
  const int socket = std::atoi(std::getenv("PMI_FD"));
  dprintf(socket, "%s\n", request.c_str());
  std::string answer;
  for (char next = 0; read(socket, &next, 1) == 1 && next != '\n';) answer += next;
  return answer;
}

}  // namespace weir::test

int main(int argc, char** argv) {
  using namespace weir::test;
  Scenarios all;
  for (Scenarios some : {clock_scenarios(), message_scenarios(), polling_scenarios(), ending_scenarios()}) {
    all.merge(some);
  }
  require(argc > 1 && all.contains(argv[1]), "the scenario exists");
  all[argv[1]](argc > 2 ? argv[2] : "");
}
