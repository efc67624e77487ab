#include "tests/fabric/rig.hpp"

#include <cstring>
#include <systemc>

#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/topology/topology.hpp"

namespace weir::test {
namespace {

std::vector<sim::Host*> pointers_to(std::deque<RecordingHost>& hosts) {
  std::vector<sim::Host*> pointers;
  pointers.reserve(hosts.size());
  for (RecordingHost& host : hosts) pointers.push_back(&host);
  return pointers;
}

}  // namespace

void RecordingHost::raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) {
  if (const auto* finished = std::get_if<abi::Done>(&event)) done[finished->cookie] = events.size();
  events.push_back({visible_at, event, {bytes.begin(), bytes.end()}});
}

bool RecordingHost::read(std::uint64_t address, std::span<std::byte> into) {
  if (address != unmapped) std::memcpy(into.data(), reinterpret_cast<const void*>(address), into.size());
  return address != unmapped;
}

bool RecordingHost::write(std::uint64_t address, Bytes from) {
  if (address != unmapped) std::memcpy(reinterpret_cast<void*>(address), from.data(), from.size());
  return address != unmapped;
}

Platform platform_of(const std::string& configuration) {
  Platform platform;
  platform.switches.configuration = configuration;
  platform.run.engine = Engine::check;
  return platform;
}

Rig::Rig(const Platform& chosen, Rank ranks, const std::string& placement)
    : platform(chosen),
      network(sim::build_network(chosen, ranks, placement)),
      hosts(ranks),
      host_pointers_(pointers_to(hosts)),
      fabric(platform, network, host_pointers_) {}

void Rig::post(Rank rank, Picoseconds at, const abi::Command& command, Bytes bytes) {
  fabric.submit(rank, std::max(at, now()), command, bytes);
}

void Rig::join(abi::GroupHandle group, const std::vector<Rank>& members) {
  const std::vector<std::uint16_t> listed(members.begin(), members.end());
  for (const Rank member : members)
    post(member, {}, abi::Join{group, group}, std::as_bytes(std::span(listed)));
}

void Rig::run() { sc_core::sc_start(); }

Picoseconds Rig::now() const { return sim::simulated_time(); }

const Raised& Rig::done(Rank rank, abi::Cookie cookie) const {
  return hosts[rank].events[hosts[rank].done.at(cookie)];
}

abi::Status Rig::status(Rank rank, abi::Cookie cookie) const {
  return std::get<abi::Done>(done(rank, cookie).event).status;
}

}  // namespace weir::test
