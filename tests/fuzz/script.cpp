#include "tests/fuzz/script.hpp"

#include <cstdlib>
#include <optional>
#include <sstream>

namespace weir::fuzz {
namespace {

constexpr std::size_t most_steps = 64;

// Gives its next number to whatever is initialised from it.
class Numbers {
 public:
  explicit Numbers(const std::string& line) : words_(line) {}

  std::string word() {
    std::string next;
    words_ >> next;
    return next;
  }

  bool is_empty() { return (words_ >> std::ws).eof(); }
  std::uint64_t next() { return std::strtoull(word().c_str(), nullptr, 0); }
  Picoseconds time() { return Picoseconds(static_cast<std::int64_t>(next())); }

  template <class Field>
  requires std::is_scalar_v<Field>
  operator Field() { return static_cast<Field>(next()); }

 private:
  std::istringstream words_;
};

std::optional<abi::Request> request_of(const std::string& verb, Numbers& n) {
  if (verb == "send") return abi::Send{n, {n, n, n}, n};
  if (verb == "offer") return abi::Offer{n, {n, n, n}, n, n, n, n, n};
  if (verb == "fetch") return abi::Fetch{n, n, n, n, n};
  if (verb == "join") return abi::Join{n, n};
  if (verb == "leave") return abi::Leave{n};
  if (verb == "collective") return abi::Collective{n, n, {n, n, n, n, n}, {n, n, n}, {n, n, n}, n};
  if (verb == "expose") return abi::Expose{n, n, n, n, n, n, n, n};
  if (verb == "hide") return abi::Hide{n, n, n};
  if (verb == "write") return abi::Write{n, {n, n, n, n}, n, n, n, n, n};
  if (verb == "read") return abi::Read{n, {n, n, n, n}, n, n, n};
  if (verb == "wait") return abi::Wait{n.time(), n};
  if (verb == "spin") return abi::Spin{n.time(), n, n, n};
  if (verb == "resume") return abi::Resume{};
  if (verb == "sleep") return abi::Sleep{};
  if (verb == "oversized") return abi::Oversized{n};
  return std::nullopt;
}

std::vector<std::byte> inline_bytes(const abi::Request& request, Numbers& numbers) {
  if (!std::holds_alternative<abi::Join>(request))
    return std::vector(numbers.next() % (2 * abi::max_inline_bytes), std::byte{0x5a});
  std::vector<std::uint16_t> members;
  while (!numbers.is_empty()) members.push_back(numbers);
  const Bytes bytes = as_bytes(std::span(members));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

// The tables are so small and the manager so quick that a few lines reach refusals and take-overs.
Script::Script(const std::string& text)
    : platform{.switches = {.configuration = "tiny", .groups = 2, .windows = 1},
               .manager = {.latency = 100ns, .write_time = 0ns, .idle_time = 0ns, .retry_calls = 2},
               .run = {.stuck_polls = 1000}} {
  std::istringstream lines(text);
  for (std::string line; steps.size() < most_steps && std::getline(lines, line);) {
    Numbers numbers(line);
    const std::string first = numbers.word();
    if (first == "machine") {
      ranks_per_host = numbers.next() == 2 ? 2 : 1;
      platform.congestion.scheme =
          static_cast<congestion::SchemeKind>(numbers.next() % congestion::scheme_names.size());
      platform.sharp = {.in_force = numbers.next() != 0};
      platform.sharp.payload = 64;
      platform.sharp.streams_from = 1024;
      platform.link.packet_error_rate = numbers.next() == 0 ? 0 : 0.2;
      continue;
    }
    const Picoseconds delay = numbers.next() % 10'000 * 1ns;
    const std::string verb = numbers.word();
    Step step{static_cast<Rank>(std::strtoul(first.c_str(), nullptr, 10) % ranks), delay};
    if (verb == "poke") {
      step.deed = Poke{numbers, numbers};
    } else if (const std::optional<abi::Request> request = request_of(verb, numbers)) {
      step.deed = *request;
      step.bytes = inline_bytes(*request, numbers);
    } else {
      continue;
    }
    steps.push_back(step);
    while (first == "*" && ++step.rank < ranks) steps.push_back(step);
  }
}

}  // namespace weir::fuzz
