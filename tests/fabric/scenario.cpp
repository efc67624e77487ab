#include "tests/fabric/scenario.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace weir::test {

Scenario::Scenario(const std::string& configuration, unsigned seed)
    : random_(seed), rig_(random_rig(configuration, seed)) {}

Rig Scenario::random_rig(const std::string& configuration, unsigned seed) {
  using enum TopologyKind;
  Platform platform = platform_of(configuration);
  const unsigned ports = platform.shape().ports;
  platform.topology.kind = ports == 4 ? fat_tree : std::array{fat_tree, torus, dragonfly}.at(seed % 3);
  if (platform.topology.kind == torus) platform.topology.dimensions = 2 + below(2);
  platform.link.latency = std::array<Picoseconds, 3>{5ns, 30ns, 100ns}.at(below(3));
  platform.switches.groups = below(3) == 0 ? 2 : 0;
  platform.switches.windows = below(3);
  platform.manager.idle_time = 1us;
  platform.manager.retry_calls = 1 + below(4);
  const Rank ranks = 2 + below(ports == 4 || platform.topology.kind == torus ? 15 : 2 * ports);
  return {platform, ranks, seed % 2 == 0 ? "packed" : "random"};
}

void Scenario::play(unsigned trials) {
  const auto ranks = static_cast<Rank>(rig_.hosts.size());
  groups_.resize(1 + below(6));
  for (abi::GroupHandle handle = 0; handle < groups_.size(); ++handle) {
    std::vector<Rank>& members = groups_[handle].members = first_ranks(ranks);
    std::shuffle(members.begin(), members.end(), random_);
    members.resize(2 + below(ranks - 1));
    rig_.join(handle, members);
  }
  for (unsigned count = 0; count < trials; ++count) {
    const abi::GroupHandle handle = below(groups_.size());
    Group& group = groups_[handle];
    const hw::Signature signature = random_signature(group.members.size());
    const std::uint64_t block = random_block(signature, group.members.size());
    group.trials.push_back(
        &trials_.emplace_back(handle, group.trials.size(), group.members, signature, block, random_));
  }
  for (Rank rank = 0; rank < ranks; ++rank) post_in_an_order_of_its_own(rank);
  rig_.run();
}

hw::Signature Scenario::random_signature(std::size_t members) {
  hw::Signature signature =
      moving(static_cast<hw::Collective>(below(hw::collective_names.size())), below(members));
  if (!reduces(signature.collective)) return signature;
  do {
    signature.op = static_cast<hw::Operator>(below(hw::operator_names.size()));
    signature.element_type = static_cast<hw::ElementType>(below(hw::element_type_names.size()));
  } while (!hw::computes(rig_.platform.shape(), signature.op, signature.element_type));
  return signature;
}

// Around the edges of flits, slots, packets and the window.
std::uint64_t Scenario::random_block(const hw::Signature& signature, std::size_t members) {
  const hw::Configuration& shape = rig_.platform.shape();
  const std::array edges{8U,
                         shape.flit_bits / 8,
                         shape.slot_bytes,
                         2 * shape.slot_bytes,
                         8 * shape.slot_bytes,
                         shape.packet_bytes,
                         3 * shape.packet_bytes,
                         (shape.window_slots + 2) * shape.packet_bytes};
  std::uint64_t elements =
      edges.at(below(edges.size())) / hw::element_bytes(signature.op, signature.element_type);
  if (signature.collective >= hw::Collective::gather && elements > 512) elements /= members;
  return std::max<std::uint64_t>(elements + below(3), 1) - 1;
}

void Scenario::post_in_an_order_of_its_own(Rank rank) {
  std::vector<abi::GroupHandle> steps;
  for (abi::GroupHandle handle = 0; handle < groups_.size(); ++handle) {
    const Group& group = groups_[handle];
    if (std::ranges::count(group.members, rank) != 0)
      steps.insert(steps.end(), group.trials.size() + 1, handle);
  }
  std::shuffle(steps.begin(), steps.end(), random_);

  std::vector<std::size_t> next(groups_.size());
  Picoseconds clock{};
  for (const abi::GroupHandle handle : steps) {
    const Group& group = groups_[handle];
    clock += below(60) == 0 ? Picoseconds(1s) : Picoseconds(below(4) == 0 ? below(4'000'000) : 0);
    if (next[handle] == group.trials.size()) {
      rig_.post(rank, clock, abi::Leave{handle});
    } else {
      group.trials[next[handle]++]->post(rig_, std::ranges::find(group.members, rank) - group.members.begin(),
                                         clock);
    }
    const Rank peer = below(rig_.hosts.size());
    Buffer& message =
        sent_[{rank, peer}].emplace_back(below(2) == 0 ? below(3) : below(abi::max_inline_bytes + 1));
    for (std::byte& value : message) value = static_cast<std::byte>(random_());
    rig_.post(rank, clock, abi::Send{peer, {}}, message);
  }
}

void Scenario::check() const {
  unsigned offloaded = 0;
  for (const Trial& trial : trials_) {
    const abi::Status status = trial.status(rig_, 0);
    const hw::Signature& signature = trial.commands[0].signature;
    offloaded += status == abi::Status::ok ? 1 : 0;
    ASSERT_LE(status, abi::Status::no_window);
    for (std::size_t member = 0; member < trial.members.size(); ++member) {
      ASSERT_EQ(trial.status(rig_, member), status);
      ASSERT_TRUE(status == abi::Status::ok ? trial.is_right(rig_, member) : trial.is_untouched(rig_, member))
          << name(signature.collective) << " " << name(signature.op) << " " << name(signature.element_type)
          << " of " << signature.length << " bytes at member " << member << " on "
          << rig_.network.description;
    }
  }
  EXPECT_GT(offloaded, 0);
  EXPECT_EQ(rig_.fabric.counters().groups_left, 0);

  std::map<std::pair<Rank, Rank>, std::vector<Buffer>> received;
  for (Rank rank = 0; rank < rig_.hosts.size(); ++rank) {
    for (const Raised& raised : rig_.hosts[rank].events) {
      if (const auto* message = std::get_if<abi::Received>(&raised.event))
        received[{message->peer, rank}].push_back(raised.bytes);
    }
  }
  EXPECT_TRUE(received == sent_);
}

}  // namespace weir::test
