// Groups that call a switch collective again and again. All members start a call together, at the first
// cycle's edge after the last has finished the one before. Call 0 is untimed, and sets the group up.
#include <numeric>

#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/costs.hpp"
#include "rtl-sim/traffic/hosts.hpp"
#include "rtl-sim/traffic/loads.hpp"
#include "rtl-sim/traffic/times.hpp"
#include "rtl-sim/traffic/vectors.hpp"

namespace weir::traffic {
namespace {

// An address is a seat, above an offset in the vector.
constexpr unsigned offset_bits = std::bit_width(abi::max_length);
static_assert(max_seats << offset_bits <= own_mask + 1);

// A seat is one member's place in one group. It serves as the token of steps and as the cookie.
class CollectiveLoad final : public Load {
 public:
  CollectiveLoad(const CollectivePattern& pattern, Setting setting)
      : Load(setting.hosts),
        pattern_(pattern),
        vectors_(pattern, setting.random.bits()),
        taken_(std::size_t{pattern.groups} * pattern.members),
        tallies_(hosts().ranks()),
        histogram_(hosts().platform.switches.cycle) {
    std::vector<Rank> ranks(hosts().ranks());
    std::iota(ranks.begin(), ranks.end(), 0);
    const bool is_random = pattern.groups > 1 || pattern.members < ranks.size();
    while (groups_.size() < pattern.groups) {
      for (Rank member = 0; is_random && member < pattern.members; ++member) {
        std::swap(ranks[member], ranks[member + setting.random.below(ranks.size() - member)]);
      }
      add_group(std::vector(ranks.begin(), ranks.begin() + pattern.members));
    }
  }

  void start(const Window& window) override {
    for (std::size_t index = 0; index < groups_.size(); ++index) begin_call(index, window.from);
  }

  void step(Rank rank, Picoseconds now, std::uint64_t seat) override {
    const auto in_seat = [&](abi::Part part) {
      part.address = marked(seat << offset_bits | part.address);
      return part;
    };
    const Rank member = seat % pattern_.members;
    const std::size_t index = seat / pattern_.members;
    hosts().post(
        rank, now,
        abi::Collective{handle(index), groups_[index].call, vectors_.signature(),
                        in_seat(vectors_.gives(member)), in_seat(vectors_.takes(member)), marked(seat)});
  }

  [[nodiscard]] bool is_blank() const override { return false; }

  void read(std::uint64_t address, std::span<std::byte> into) override {
    const std::uint64_t seat = address >> offset_bits;
    vectors_.read(seat % pattern_.members, round(seat), address & abi::max_length, into);
  }

  void write(std::uint64_t address, Bytes from) override {
    const std::uint64_t seat = address >> offset_bits;
    taken_[seat] += from.size();
    if (const auto wrong = vectors_.find_wrong(round(seat), address & abi::max_length, from)) {
      fail(seat, fmt::format("a wrong result at byte {}", *wrong));
    }
  }

  void hear(Rank rank, Picoseconds visible_at, const abi::Event& event,
            std::size_t /*inline_bytes*/) override {
    const auto& done = std::get<abi::Done>(event);
    const std::uint64_t seat = done.cookie & own_mask;
    Group& group = groups_[seat / pattern_.members];
    const bool ran = done.status == abi::Status::ok, is_timed = ran && group.call != 0;
    if (!ran && done.status != abi::Status::no_entry && done.status != abi::Status::no_window)
      fail(seat, "an error from its NIC");
    const std::uint64_t bytes = is_timed ? vectors_.takes(seat % pattern_.members).length : 0;
    if (std::exchange(taken_[seat], 0) != bytes) fail(seat, "a result of the wrong length");

    const Picoseconds finish = visible_at + host_cost(hosts().platform.host, bytes);
    if (is_timed) {
      ++tallies_[rank].calls;
      tallies_[rank].time += finish - group.start;
    }
    group.finish = std::max(group.finish, finish);
    if (--group.running == 0) end_call(seat / pattern_.members, done.status);
  }

  [[nodiscard]] Figures figures() const override {
    const std::uint64_t asked = pattern_.count * pattern_.groups, length = vectors_.signature().length;
    const std::optional<Times> times = histogram_.times();
    const std::uint64_t ran = times ? times->count : 0;
    check_none_left(asked - ran - without_entry_ - without_window_, "call");

    Figures figures{.name = std::string(hw::name(pattern_.kind)),
                    .description = description(),
                    .offered = {asked, asked * length},
                    .delivered = {ran, ran * length},
                    .completion = times,
                    .counts_calls = true};
    if (times && length != 0)
      figures.delivered.bytes_per_second = static_cast<double>(length) / times->mean_seconds;
    const auto note_refused = [&](std::uint64_t refused, std::string_view cause) {
      if (refused != 0)
        figures.notes.push_back(
            fmt::format("the switches refused {} of {}: {}", refused, sim::count_of(asked, "call"), cause));
    };
    note_refused(without_entry_, "a group table was full");
    note_refused(without_window_, "no stream window was free");
    return figures;
  }

  [[nodiscard]] CollectiveTally tally() const override {
    const std::uint64_t calls = std::ranges::max(tallies_, {}, &CollectiveTally::calls).calls;
    return {hw::name(pattern_.kind), calls, calls * vectors_.signature().length,
            std::ranges::max(tallies_, {}, &CollectiveTally::time).time};
  }

 private:
  struct Group {
    manager::Members members;
    Rank running;
    std::uint64_t call = 0;
    Picoseconds start{}, finish{};
  };

  // A lease depends only on a collective's length, so one that is just long enough and has no data will do.
  void add_group(const manager::Members& members) {
    const std::size_t index = groups_.size();
    groups_.push_back({members, pattern_.members});
    hosts().hold();
    hw::Signature signature{hw::Collective::bcast, hw::Operator::bit_or, hw::ElementType::uint8};
    signature.length = vectors_.signature().length;
    while (abi::needs_window(hosts().shape, signature.length / 2)) signature.length /= 2;
    std::uint64_t seat = index * pattern_.members;
    for (const Rank rank : members.ranks()) {
      hosts().join(rank, {handle(index), handle(index)}, members);
      hosts().post(rank, {}, abi::Collective{handle(index), 0, signature, {}, {}, marked(seat++)});
    }
  }

  void begin_call(std::size_t index, Picoseconds start) {
    Group& group = groups_[index];
    ++group.call;
    group.start = start;
    group.running = pattern_.members;
    for (Rank member = 0; member < pattern_.members; ++member) {
      const Picoseconds cost = host_cost(hosts().platform.host, vectors_.gives(member).length);
      hosts().plan(group.members.ranks()[member], start + cost, marked(index * pattern_.members + member));
    }
  }

  void end_call(std::size_t index, abi::Status status) {
    const Group& group = groups_[index];
    if (group.call == 0) return hosts().release(group.finish);
    if (status == abi::Status::ok) histogram_.add(group.finish - group.start);
    if (status == abi::Status::no_entry) ++without_entry_;
    if (status == abi::Status::no_window) ++without_window_;
    if (group.call < pattern_.count) return begin_call(index, hosts().next_edge(group.finish));
    if (++finished_groups_ == groups_.size()) end_at(std::ranges::max(groups_, {}, &Group::finish).finish);
  }

  [[nodiscard]] abi::GroupHandle handle(std::size_t index) const { return part() * max_seats + index; }

  [[nodiscard]] std::uint64_t round(std::uint64_t seat) const {
    const std::size_t index = seat / pattern_.members;
    return groups_[index].call + 17 * index;
  }

  [[nodiscard]] std::string description() const {
    std::string text = sim::count_of(pattern_.count, "call");
    if (vectors_.signature().length != 0) text += " of " + readable_size(vectors_.signature().length);
    if (vectors_.reduces()) text += fmt::format(" ({} {})", hw::name(pattern_.type), hw::name(pattern_.op));
    return fmt::format("{} in {} of {} ranks", text, sim::count_of(pattern_.groups, "group"),
                       pattern_.members);
  }

  [[noreturn]] void fail(std::uint64_t seat, std::string_view what) const {
    const Group& group = groups_[seat / pattern_.members];
    throw sim::RunError(group.members.ranks()[seat % pattern_.members],
                        fmt::format("got {} in call {} of {} in group {}", what, group.call,
                                    hw::name(pattern_.kind), seat / pattern_.members));
  }

  const CollectivePattern pattern_;
  const Vectors vectors_;
  std::vector<Group> groups_;
  std::vector<std::uint64_t> taken_;      // by seat: bytes of the present call
  std::vector<CollectiveTally> tallies_;  // by rank
  Histogram histogram_;
  std::uint64_t without_entry_ = 0, without_window_ = 0;
  std::size_t finished_groups_ = 0;
};

}  // namespace

std::unique_ptr<Load> make_load(const CollectivePattern& pattern, const Setting& setting) {
  return std::make_unique<CollectiveLoad>(pattern, setting);
}

}  // namespace weir::traffic
