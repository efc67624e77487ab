// An endpoint's groups, and the collectives that it starts in them.
#pragma once

#include <functional>
#include <map>

#include "driver/provider/bindings.hpp"
#include "driver/provider/group.hpp"
#include "driver/provider/layout.hpp"
#include "driver/provider/port.hpp"

namespace weir::provider {

class Collectives final : Watcher {
 public:
  Collectives(Port& port, const Bindings& bindings)
      : port_(port), bindings_(bindings), tallies_(port.pool()) {}

  // Gives the group's address.
  fi_addr_t join(const std::vector<Rank>& members, std::uint64_t key);

  // For a group that has just been joined: calls `then` when all members have joined, unless it is left
  // first.
  void await_members(fi_addr_t address, std::function<void()> then);

  void leave(fi_addr_t address);
  void leave_all();

  ssize_t start(const Call& call);

 private:
  // A collective that the run's summary is to count.
  struct Tally {
    hw::Signature signature;
    std::int64_t began;
  };

  void post(abi::Collective command, Transfer&& transfer);
  void finished(std::uint64_t address, const abi::Done& done) override;

  Port& port_;
  const Bindings& bindings_;
  std::map<fi_addr_t, Group> groups_;
  std::map<fi_addr_t, std::function<void()>> joining_;
  std::pmr::unordered_map<abi::Cookie, Tally> tallies_;
};

}  // namespace weir::provider
