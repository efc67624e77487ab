#include <chrono>

#include "tests/provider/scenarios.hpp"

namespace weir::test {
namespace {

// Tries again for as long as the NIC's queue is full. Gives the number of refusals.
template <class Send>
int persist(Session& session, Send send) {
  for (int refusals = 0;; ++refusals) {
    const ssize_t result = send();
    if (result != -FI_EAGAIN) {
      must(result, "a send");
      return refusals;
    }
    must(fi_cq_sread(session.queue.get(), nullptr, 0, nullptr, -1) == -FI_EAGAIN ? 0 : -FI_EOTHER,
         "fi_cq_sread");
  }
}

}  // namespace

// Every rank sends to every rank, itself too. Receives take any source, and are posted after the sends.
void exchange_messages(Session& session) {
  for (const std::size_t length : {0, 1, 4097, 8192, 8193, 50000}) {
    const auto sent = pattern(length, session.rank);
    std::vector<std::vector<std::uint8_t>> buffers(session.ranks, std::vector<std::uint8_t>(length));
    for (const fi_addr_t peer : session.addresses) {
      must(fi_tsenddata(session.ep, sent.data(), length, nullptr, session.rank, peer, length, nullptr),
           "fi_tsenddata");
    }
    for (auto& buffer : buffers) {
      must(fi_trecv(session.ep, buffer.data(), length, nullptr, FI_ADDR_UNSPEC, length, 0, &buffer),
           "fi_trecv");
    }

    std::vector<int> heard(session.ranks);
    for (std::uint32_t i = 0; i < 2 * session.ranks; ++i) {
      const Outcome done = session.next();
      must(-done.error, "a transfer");
      if ((done.flags & FI_RECV) == 0) continue;
      ++heard.at(done.data);
      check(done.source == session.addresses[done.data] && done.len == length, "source or length");
      check(*static_cast<std::vector<std::uint8_t>*>(done.op_context) == pattern(length, done.data),
            "the bytes");
    }
    check(heard == std::vector<int>(session.ranks, 1), "the senders");
  }
}

// Rank 0 sends faster than its link, and the others must get all in order.
void flood(Session& session) {
  constexpr std::uint32_t count = 300;
  constexpr std::size_t length = 8192;
  int refusals = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto message = pattern(length, i);
    if (session.rank == 0) {
      for (std::uint32_t peer = 1; peer < session.ranks; ++peer) {
        refusals += persist(
            session, [&] { return fi_inject(session.ep, message.data(), length, session.addresses[peer]); });
      }
    } else {
      std::vector<std::uint8_t> into(length);
      must(fi_recv(session.ep, into.data(), length, nullptr, session.addresses[0], nullptr), "fi_recv");
      check(session.next().error == 0 && into == message, "message " + std::to_string(i));
    }
  }
  check(session.rank != 0 || refusals > 0, "the queue was never full");
}

void time_out(Session& session) {
  using namespace std::chrono_literals;
  fi_cq_tagged_entry entry{};
  const auto start = std::chrono::steady_clock::now();
  check(fi_cq_sread(session.queue.get(), &entry, 1, nullptr, 3'600'000) == -FI_EAGAIN,
        "the result of a timeout");
  const auto waited = std::chrono::steady_clock::now() - start;
  check(waited >= 1h && waited < 1h + 1ms, "the time that passed");
}

}  // namespace weir::test
