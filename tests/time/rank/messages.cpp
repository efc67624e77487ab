// Ranks that talk.
#include <fcntl.h>
#include <unistd.h>

#include <random>
#include <vector>

#include "tests/time/rank/rank.hpp"

namespace weir::test {
namespace {

std::vector<std::byte> pattern(std::uint64_t seed, std::size_t size) {
  std::vector<std::byte> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>((seed + i) % 251);
  return bytes;
}

void charge_a_message(const std::string&) {
  if (self() == 0) return report("send", time_taken([] { send(1, 0, pattern(0, 1000)); }));
  sleep(1);
  report("take", time_taken(receive));
  report("empty_poll", time_taken([] { nic().poll(); }));
  report("timeout", time_taken([] { nic().wait(3us); }));
}

// The same message twice, a millisecond apart. Rank 1 learns its stamp from the first.
void poll_either_side_of_a_stamp(const std::string&) {
  constexpr Picoseconds apart = 200'000 * Picoseconds(5120);
  if (self() == 0) {
    const Picoseconds cost = time_taken([] { send(1); });
    nic().wait(apart - cost);
    return send(1);
  }
  receive();
  const Picoseconds stamp = now() + apart;  // the test makes the overhead zero and a poll a nanosecond
  require(!nic().wait(stamp - 1ns - now()), "nothing comes early");
  report("before", nic().poll().has_value());
  report("at", nic().poll().has_value());
  report("late_by", now() - stamp);
}

// More than both rings hold, to a rank that is not looking.
void flood(const std::string&) {
  constexpr std::uint64_t messages = 1500;
  const auto size_of = [](std::uint64_t tag) {
    return tag % 7 == 0 ? tag * 977 % (abi::max_inline_bytes + 1) : tag % 200;
  };
  if (self() == 0) {
    std::int64_t refusals = 0;
    for (std::uint64_t tag = 0; tag < messages; ++tag) {
      const std::vector<std::byte> bytes = pattern(tag, size_of(tag));
      const std::array pieces{Bytes(bytes).first(bytes.size() / 2), Bytes(bytes).subspan(bytes.size() / 2)};
      for (; !nic().post(abi::Send{1, {.tag = tag}}, pieces); ++refusals) nic().wait();
    }
    return report("refusals", refusals);
  }
  sleep(1);
  for (std::uint64_t tag = 0; tag < messages; ++tag) {
    const std::optional<driver::Delivery> delivery = nic().poll();
    require(delivery.has_value(), "a poll sees every event that has arrived");
    require(std::get<abi::Received>(delivery->event).envelope.tag == tag, "messages keep their order");
    require(std::ranges::equal(delivery->bytes, pattern(tag, size_of(tag))), "messages keep their bytes");
  }
  report("extra", nic().poll().has_value());
}

void fetch_a_long_message(const std::string& target) {
  std::vector<std::byte> bytes = pattern(self(), 300'000);
  const auto address = reinterpret_cast<std::uint64_t>(bytes.data());
  if (self() == 0) {
    require(nic().post(abi::Offer{1, {}, address, bytes.size(), 0}), "an Offer is taken");
    nic().wait();
    return;
  }
  const auto offered = std::get<abi::Offered>(nic().wait()->event);
  require(nic().post(abi::Fetch{0, offered.offer, target == "unmapped" ? 4096 : address, offered.length, 0}),
          "a Fetch is taken");
  report("faulted", std::get<abi::Done>(nic().wait()->event).status == abi::Status::fault);
  report("arrived", bytes == pattern(0, bytes.size()));
}

void sum_in_a_loop(const std::string& rounds) {
  sum_over_ranks(0);
  const Picoseconds taken = time_taken([count = std::stoi(rounds)] {
    for (int round = 0; round < count; ++round) require(sum_over_ranks(1) == ranks(), "the sum is right");
  });
  if (self() == 0) report("taken", taken);
}

// Every way to pass time, in a seeded order. The wall-clock delays differ from run to run.
void mix_everything(const std::string&) {
  constexpr unsigned rounds = 40;
  std::mt19937 seeded(self());
  std::mt19937 unseeded(getpid());
  std::uint64_t digest = 0;
  const auto note = [&](std::uint64_t value) { digest = (digest * 1'000'003 + value) * 31 + now().count(); };
  std::uint64_t received = 0;
  const auto note_any = [&](const std::optional<driver::Delivery>& delivery) {
    const auto* message = delivery ? std::get_if<abi::Received>(&delivery->event) : nullptr;
    if (message != nullptr) note(message->envelope.tag + ++received);
  };
  const auto poll_for = [&](unsigned polls) {
    for (; polls > 0; --polls) note_any(nic().poll());
  };

  for (unsigned round = 0; round < rounds; ++round) {
    if (unseeded() % 8 == 0) block_for(std::chrono::microseconds(unseeded() % 500));
    const std::array<std::function<void()>, 5> pastimes{
        [&] { usleep(seeded() % 50); }, [&] { poll_for(seeded() % 100); }, [&] { poll_for(seeded() % 3000); },
        [&] { note_any(nic().wait(Picoseconds(seeded() % 3'000'000))); }, [&] { note(time(nullptr)); }};
    pastimes[seeded() % pastimes.size()]();
    send((self() + 1 + round % (ranks() - 1)) % ranks(), self(), pattern(0, seeded() % 600));
    const bool polls = seeded() % 2 == 0;
    while (received <= round) note_any(polls ? nic().poll() : nic().wait());
  }
  report("digest", static_cast<std::int64_t>(digest));
  report("clock", now());
}

void meet_in_pmi(const std::string&) {
  nic();
  pmi("cmd=init pmi_version=1 pmi_subversion=1");
  sleep(self());
  pmi("cmd=put kvsname=weir key=of" + std::to_string(self()) + " value=a=" + std::to_string(self()));
  require(pmi("cmd=barrier_in") == "cmd=barrier_out", "the barrier is released");
  report("clock", now());
  const std::string next = std::to_string((self() + 1) % ranks());
  require(pmi("cmd=get kvsname=weir key=of" + next).ends_with(" value=a=" + next), "a value comes back");
  require(pmi("cmd=get kvsname=weir key=none").find("rc=-1") != std::string::npos,
          "a missing key is an error");
  require(
      pmi("mcmd=spawn\nnprocs=1\ntotspawns=1\nspawnssofar=1\nendcmd").starts_with("cmd=spawn_result rc=-1"),
      "a spawn is refused");
  pmi("cmd=finalize");
}

// Rank 0 blocks on a named pipe until rank 2 has heard from rank 1, which takes simulated time.
void block_on_a_peer(const std::string& pipe) {
  if (self() == 0) {
    close(open(pipe.c_str(), O_RDONLY));
    report("back_at", now());
    send(1);
  } else if (self() == 1) {
    usleep(1000);
    send(2);
    receive_by_polling();
  } else {
    receive();
    close(open(pipe.c_str(), O_WRONLY));
  }
}

void be_slow(const std::string& way) {
  if (self() != 0) {
    if (way == "computing") send(self());
    receive();
    return;
  }
  way == "computing" ? compute_for(300ms) : block_for(300ms);
  send(1);
}

}  // namespace

Scenarios message_scenarios() {
  return {{"charge_a_message", charge_a_message},
          {"poll_either_side_of_a_stamp", poll_either_side_of_a_stamp},
          {"flood", flood},
          {"fetch_a_long_message", fetch_a_long_message},
          {"sum_in_a_loop", sum_in_a_loop},
          {"mix_everything", mix_everything},
          {"meet_in_pmi", meet_in_pmi},
          {"block_on_a_peer", block_on_a_peer},
          {"be_slow", be_slow}};
}

}  // namespace weir::test
