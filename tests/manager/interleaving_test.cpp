// The manager against the NIC's own Lease, with messages, collectives and programs in random order.
#include <gtest/gtest.h>

#include <algorithm>

#include "driver/manager/group_manager.hpp"
#include "rtl-sim/nic/lease.hpp"
#include "tests/manager/mock_management.hpp"
#include "tests/manager/networks.hpp"

namespace weir::test {
namespace {

using manager::Holding;
using Verdict = sim::Lease::Verdict;

// A member's side of one group. Its place in the list of seats is its handle.
struct Seat {
  Rank rank;
  std::size_t group;
  sim::Lease lease;
  bool joined = false, left = false;
  std::uint64_t sequence = 0, started = 0, last_active = 0;
  std::deque<bool> running;  // whether each streams
};

struct Group {
  std::vector<Rank> members;
  std::vector<std::size_t> seats;
  std::vector<std::uint64_t> lengths;
  bool ends_broken = false;
  std::vector<std::tuple<abi::Status, bool, std::uint64_t>> verdicts;  // as the first member got them
  std::optional<InstalledTree> first_tree;
};

struct Tally {
  std::uint64_t take_overs = 0, crossed_asks = 0, crossed_leaves = 0;
  std::map<abi::Status, std::uint64_t> verdicts;
};

class World {
 public:
  World(std::uint64_t seed, Tally& tally)
      : dice_(seed),
        network_(random_network(dice_, static_cast<TopologyKind>(seed % 4))),
        limits_{dice_.between(1, 4), dice_.between(1, 2), Picoseconds(dice_.below(3) * 20), dice_.below(4)},
        management_(network_),
        manager_(network_, shape_, limits_, management_),
        ranks_(dice_.sample(std::min<std::size_t>(6, network_.hosts.size()), network_.hosts.size())),
        tally_(tally) {
    for (unsigned count = dice_.between(2, 8); count > 0; --count) add_group(seed % 5 == 0 && count == 1);
  }

  void run() {
    std::vector<unsigned> paces(seats_.size());
    for (; !is_over(); ++now_) {
      ASSERT_LT(now_, 1'000'000U) << "stuck";
      if (testing::Test::HasFailure()) return;
      // Now and then the programs change their pace, so that groups fall idle and members lag far behind.
      if (now_ % 300 == 0) std::ranges::generate(paces, [&] { return dice_.below(3) == 0 ? 60 : 1; });
      const Rank rank = ranks_[dice_.below(ranks_.size())];
      const std::size_t seat = dice_.below(seats_.size());
      const unsigned action = dice_.below(4);
      if (action == 0) deliver_request(rank);
      if (action == 1) deliver_notice(rank);
      if (action == 2) finish_collective(seats_[seat]);
      if (action == 3 && dice_.below(paces[seat]) == 0) run_program(seat);
    }
    tally_.take_overs += manager_.usage().take_overs;
    EXPECT_LE(management_.entries_used, limits_.entries);
    EXPECT_LE(management_.windows_used, limits_.windows);
    const bool has_broken = groups_.back().ends_broken;
    EXPECT_LE(manager_.usage().live, has_broken ? 1U : 0U);
    if (!has_broken) expect_everything_free();
  }

 private:
  // Some groups have the members and the key of the one before: only the order of joining tells them apart.
  void add_group(bool ends_broken) {
    Group group{.ends_broken = ends_broken};
    for (const unsigned index : dice_.sample(dice_.between(2, ranks_.size()), ranks_.size())) {
      group.members.push_back(ranks_[index]);
    }
    if (!groups_.empty() && dice_.below(3) == 0) group.members = groups_.back().members;
    for (const Rank rank : group.members) {
      group.seats.push_back(seats_.size());
      seats_.push_back({rank, groups_.size()});
    }
    group.lengths.resize(dice_.below(14));
    std::ranges::generate(group.lengths, [&] { return std::array{8, 1000, 100'000}[dice_.below(3)]; });
    groups_.push_back(group);
  }

  [[nodiscard]] bool is_over() const {
    return std::ranges::all_of(seats_, &Seat::left) &&
           std::ranges::all_of(requests_, [](const auto& each) { return each.second.empty(); });
  }

  void run_program(abi::GroupHandle handle) {
    Seat& seat = seats_[handle];
    const Group& group = groups_[seat.group];
    if (!seat.joined) {
      const auto first =
          std::ranges::find_if(seats_, [&](const Seat& s) { return s.rank == seat.rank && !s.joined; });
      first->joined = true;
      requests_[seat.rank].emplace_back(manager::Joined{static_cast<abi::GroupHandle>(first - seats_.begin()),
                                                        0, groups_[first->group].members});
    } else if (seat.sequence < group.lengths.size()) {
      admit(handle);
    } else if (seat.running.empty() && !std::exchange(seat.left, true)) {
      requests_[seat.rank].emplace_back(manager::Left{handle, seat.started, group.ends_broken});
    }
  }

  void admit(abi::GroupHandle handle) {
    Seat& seat = seats_[handle];
    Group& group = groups_[seat.group];
    const Verdict verdict =
        seat.lease.admit({handle, seat.sequence, {.length = group.lengths.at(seat.sequence)}}, shape_);
    if (verdict.kind == Verdict::Kind::ask) requests_[seat.rank].emplace_back(verdict.ask);
    if (verdict.kind == Verdict::Kind::ask || verdict.kind == Verdict::Kind::wait) return;

    const std::tuple outcome(verdict.refusal, verdict.windowed, verdict.refused_until);
    if (group.verdicts.size() == seat.sequence) group.verdicts.push_back(outcome);
    EXPECT_EQ(outcome, group.verdicts.at(seat.sequence++)) << "members disagree";
    ++tally_.verdicts[verdict.refusal];
    if (verdict.kind == Verdict::Kind::refuse) return;
    ++seat.started;
    seat.running.push_back(verdict.windowed);
    check_tables(seat, verdict.windowed);
  }

  // A collective can end once every member has started it.
  void finish_collective(Seat& seat) {
    const std::uint64_t done = seat.started - seat.running.size();
    const auto has_started = [&](std::size_t other) { return seats_[other].started > done; };
    if (!std::ranges::all_of(groups_[seat.group].seats, has_started)) return;
    check_tables(seat, seat.running.front());
    seat.running.pop_front();
    seat.last_active = now_;
  }

  void check_tables(const Seat& seat, bool streams) {
    Group& group = groups_[seat.group];
    const InstalledTree tree = management_.tree(seat.rank, seat.lease.entry().value());
    EXPECT_EQ(users_.try_emplace(tree.serial, seat.group).first->second, seat.group)
        << "an entry is held twice";
    EXPECT_TRUE(tree.has_windows || !streams) << "a window is held twice";
    EXPECT_EQ(tree.hosts, std::multiset<Rank>(group.members.begin(), group.members.end()));
    if (!group.first_tree) group.first_tree = tree;
    EXPECT_TRUE(tree.root == group.first_tree->root && tree.links == group.first_tree->links)
        << "a tree moved";
  }

  void deliver_request(Rank rank) {
    if (requests_[rank].empty()) return;
    manager_.receive(rank, requests_[rank].front());
    requests_[rank].pop_front();
  }

  void deliver_notice(Rank rank) {
    if (management_.notices[rank].empty()) return;
    const manager::Notice notice = management_.notices[rank].front();
    management_.notices[rank].pop_front();
    const abi::GroupHandle handle = std::visit([](const auto& each) { return each.group; }, notice);
    Seat& seat = seats_.at(handle);
    ASSERT_EQ(seat.rank, rank);
    tally_.crossed_leaves += seat.left;
    if (seat.left) return;
    std::visit([&](const auto& each) { seat.lease.hear(each); }, notice);
    if (std::holds_alternative<manager::Answer>(notice)) admit(handle);
    if (std::holds_alternative<manager::Recall>(notice)) {
      tally_.crossed_asks += std::ranges::any_of(requests_[rank], [&](const manager::Request& request) {
        return std::holds_alternative<manager::Ask>(request) &&
               std::get<manager::Ask>(request).group == handle;
      });
      requests_[rank].emplace_back(manager::Activity{handle, seat.started, !seat.running.empty(),
                                                     Picoseconds(now_ - seat.last_active)});
    }
  }

  // Groups of all the ranks get every entry and every window with no recall.
  void expect_everything_free() {
    const Rank rank = ranks_.front();
    for (unsigned index = 0; index < limits_.entries; ++index) {
      const abi::GroupHandle handle = seats_.size() + index;
      const Holding need = index < limits_.windows ? Holding::window : Holding::entry;
      manager_.receive(rank, manager::Joined{handle, 1, ranks_});
      manager_.receive(rank, manager::Ask{handle, 0, need, need == Holding::window});
      EXPECT_EQ(std::get<manager::Answer>(management_.notices[rank].back()).holding, need);
    }
    EXPECT_EQ(manager_.usage().live, limits_.entries);
  }

  const hw::Configuration shape_ = switch_with(16);
  Dice dice_;
  manager::Network network_;
  manager::Limits limits_;
  MockManagement management_;
  manager::GroupManager manager_;
  std::vector<Rank> ranks_;
  Tally& tally_;
  std::vector<Group> groups_;
  std::vector<Seat> seats_;
  std::map<Rank, std::deque<manager::Request>> requests_;
  std::map<std::uint64_t, std::size_t> users_;  // the group of each installed tree
  std::uint64_t now_ = 0;
};

void run_worlds(std::uint64_t first_seed, std::uint64_t count) {
  Tally tally;
  for (std::uint64_t seed = first_seed; seed < first_seed + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    World(seed, tally).run();
  }
  // The runs must have reached the cases that they are for.
  using enum abi::Status;
  for (const std::uint64_t seen : {tally.take_overs, tally.crossed_asks, tally.crossed_leaves,
                                   tally.verdicts[ok], tally.verdicts[no_entry], tally.verdicts[no_window]}) {
    EXPECT_GT(seen, count / 50);
  }
}

TEST(Interleavings, KeepMembersAgreedAndResourcesApart) { run_worlds(0, 2000); }

TEST(FullInterleavings, KeepMembersAgreedAndResourcesApart) { run_worlds(2000, 20'000); }

}  // namespace
}  // namespace weir::test
