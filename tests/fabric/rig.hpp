// A fabric whose hosts live in the test's own process. SystemC allows one a process.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "rtl-sim/fabric/fabric.hpp"

namespace weir::test {

using Buffer = std::vector<std::byte>;

struct Raised {
  Picoseconds at;
  abi::Event event;
  Buffer bytes;
};

class RecordingHost final : public sim::Host {
 public:
  static constexpr std::uint64_t unmapped = 8;

  void raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) override;
  bool read(std::uint64_t address, std::span<std::byte> into) override;
  bool write(std::uint64_t address, Bytes from) override;

  std::vector<Raised> events;
  std::map<abi::Cookie, std::size_t> done;  // its place in `events`
};

// Both engines run, and must agree.
Platform platform_of(const std::string& configuration);

class Rig {
 public:
  Rig(const Platform& chosen, Rank ranks, const std::string& placement = "packed");

  // As a host whose clock reads `at`, or the present time if that is later.
  void post(Rank rank, Picoseconds at, const abi::Command& command, Bytes bytes = {});
  void join(abi::GroupHandle group, const std::vector<Rank>& members);

  // Until nothing is in flight.
  void run();
  [[nodiscard]] Picoseconds now() const;

  [[nodiscard]] const Raised& done(Rank rank, abi::Cookie cookie) const;
  [[nodiscard]] abi::Status status(Rank rank, abi::Cookie cookie) const;

  Platform platform;
  manager::Network network;
  std::deque<RecordingHost> hosts;

 private:
  std::vector<sim::Host*> host_pointers_;

 public:
  sim::Fabric fabric;
};

inline std::uint64_t address_of(const Buffer& buffer) {
  return reinterpret_cast<std::uint64_t>(buffer.data());
}

}  // namespace weir::test
