#include "rtl-sim/nic/function.hpp"

#include <algorithm>
#include <stdexcept>

namespace weir::sim {

Picoseconds Function::now() const {
  return shared_.transmitter.now() * shared_.surroundings.platform.switches.cycle;
}

void Function::raise(const abi::Event& event, Bytes bytes) {
  const Picoseconds visible_at = now() + shared_.surroundings.platform.nic.latency;
  if (shared_.memory) return shared_.memory->raise(self_, visible_at, event, bytes);
  host_.raise(visible_at, event, bytes);
}

void Function::execute(Posted posted) {
  if (const auto* send = std::get_if<abi::Send>(&posted.command)) {
    messages_.execute(*send, std::move(posted.bytes));
  } else if (const auto* offer = std::get_if<abi::Offer>(&posted.command)) {
    messages_.execute(*offer);
  } else if (const auto* fetch = std::get_if<abi::Fetch>(&posted.command)) {
    messages_.execute(*fetch);
  } else if (const auto* collective = std::get_if<abi::Collective>(&posted.command)) {
    group(collective->group).execute(*collective, std::move(posted.bytes));
  } else if (const auto* write = std::get_if<abi::Write>(&posted.command)) {
    messages_.execute(*write, std::move(posted.bytes));
  } else if (const auto* read = std::get_if<abi::Read>(&posted.command)) {
    messages_.execute(*read);
  } else if (const auto* region = std::get_if<abi::Expose>(&posted.command)) {
    regions_.expose(*region);
    raise(done(region->cookie, false), {});
  } else if (const auto* hide = std::get_if<abi::Hide>(&posted.command)) {
    regions_.hide(*hide);
    raise(done(hide->cookie, false), {});
  } else if (const auto* join = std::get_if<abi::Join>(&posted.command)) {
    if (!groups_.try_emplace(join->group, static_cast<Wiring&>(*this), join->group).second) {
      throw std::invalid_argument(fmt::format("rank {} joined two groups under one handle", self_));
    }
    tell_manager(manager::Joined{join->group, join->key, std::move(posted.members)});
  } else {
    const abi::GroupHandle handle = std::get<abi::Leave>(posted.command).group;
    group(handle).leave();
    forget_if_left(handle);
  }
}

std::optional<std::uint16_t> Function::hear(abi::GroupHandle handle, const manager::Notice& notice) {
  const auto found = groups_.find(handle);
  if (found == groups_.end()) return std::nullopt;
  found->second.hear(notice);
  const std::optional<std::uint16_t> entry = found->second.entry();
  forget_if_left(handle);
  return entry;
}

// A group that broke may be gone before its last segments arrive.
void Function::receive(abi::GroupHandle handle, const hw::SegmentHeader& header, const Payload& payload) {
  if (const auto found = groups_.find(handle); found != groups_.end()) {
    found->second.receive(header, payload);
    forget_if_left(handle);
  }
}

bool Function::has_segments() const {
  return std::ranges::any_of(groups_, [](const auto& each) { return each.second.due() != never; });
}

Group& Function::group(abi::GroupHandle handle) {
  const auto found = groups_.find(handle);
  if (found == groups_.end())
    throw std::invalid_argument(fmt::format("rank {} used a group that it is not in", self_));
  return found->second;
}

void Function::forget_if_left(abi::GroupHandle handle) {
  const Group& leaver = groups_.at(handle);
  if (!leaver.has_left()) return;
  shared_.transmitter.forget(leaver);
  groups_.erase(handle);
}

}  // namespace weir::sim
