#include <rdma/fi_rma.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <thread>

#include "tests/provider/scenarios.hpp"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

// No rank leaves before all have come. Ranks that share a host cannot form a group.
void meet(Session& session) {
  for (const fi_addr_t peer : session.addresses) {
    must(fi_inject(session.ep, nullptr, 0, peer), "fi_inject");
    must(fi_recv(session.ep, nullptr, 0, nullptr, peer, nullptr), "fi_recv");
  }
  for (std::uint32_t i = 0; i < session.ranks; ++i)
    check(session.next().flags == (FI_RECV | FI_MSG), "a meeting");
}

}  // namespace

// Rank 0 sleeps, and makes no call, while each of the others fills and reads back a block of its memory.
void access_memory(Session& session) {
  constexpr std::size_t block = 100'000;
  constexpr std::uint64_t key = 7;
  std::vector<std::uint8_t> memory(session.ranks * block);
  const auto region = session.expose(memory, FI_REMOTE_READ | FI_REMOTE_WRITE, key);
  meet(session);

  const fi_addr_t target = session.addresses[0];
  const std::uint64_t own = session.rank * block;
  const auto began = std::chrono::steady_clock::now();
  if (session.rank == 0) {
    std::this_thread::sleep_for(1s);
    for (std::uint32_t rank = 1; rank < session.ranks; ++rank) {
      check(std::ranges::equal(pattern(block, rank), std::span(memory).subspan(rank * block, block)),
            "a block");
    }
    for (std::uint32_t i = 1; i < session.ranks; ++i) {
      const Outcome write = session.next();
      check(write.flags == (FI_RMA | FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA) && write.len == block &&
                write.source == session.addresses.at(write.data),
            "a remote write's entry");
    }
    return;
  }

  for (const std::size_t length : {0UL, 1UL, 8192UL, 8193UL, block}) {
    const auto bytes = pattern(length, session.rank + block - length);
    std::vector<std::uint8_t> back(length);
    const auto before = std::chrono::steady_clock::now();
    must(length == block ? fi_writedata(session.ep, bytes.data(), length, nullptr, session.rank, target, own,
                                        key, nullptr)
                         : fi_write(session.ep, bytes.data(), length, nullptr, target, own, key, nullptr),
         "fi_write");
    must(-session.next().error, "a write");
    // Neither a link nor a copy moves more than 20 bytes a nanosecond.
    check(std::chrono::steady_clock::now() - before > length / 20 * 1ns, "the time of a write");
    const std::array<iovec, 2> halves{
        {{back.data(), length / 2}, {back.data() + length / 2, length - length / 2}}};
    must(fi_readv(session.ep, halves.data(), nullptr, 2, target, own, key, nullptr), "fi_readv");
    check(session.next().flags == (FI_RMA | FI_READ) && back == bytes, "a read");

    must(fi_write(session.ep, bytes.data(), length, nullptr, target, own, key + 1, nullptr), "fi_write");
    check(session.next().error == FI_EACCES, "a wrong key");
    must(fi_read(session.ep, back.data(), length, nullptr, target, memory.size() - length + 1, key, nullptr),
         "fi_read");
    check(session.next().error == FI_EACCES, "a read past the end");
  }
  check(std::chrono::steady_clock::now() - began < 10ms, "the accesses waited for their target");
}

}  // namespace weir::test
