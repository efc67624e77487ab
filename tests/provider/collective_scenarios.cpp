#include <algorithm>
#include <array>
#include <chrono>
#include <complex>
#include <numeric>
#include <thread>

#include "tests/provider/scenarios.hpp"

namespace weir::test {
namespace {

using Values = std::vector<std::int32_t>;
using Counts = std::vector<std::size_t>;

// What a member contributes.
Values values_of(std::size_t member, std::size_t count) {
  Values values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<std::int32_t>((member + 1) * 1009 + i * (member + 3)) - 5000;
  return values;
}

Values slice(const Values& values, std::size_t offset, std::size_t count) {
  return {values.data() + offset, values.data() + offset + count};
}

// All ranks, in an order that is neither that of the ranks nor that of the addresses.
std::vector<std::uint32_t> rotated_ranks(const Session& session) {
  std::vector<std::uint32_t> ranks(session.ranks);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::rotate(ranks.begin(), ranks.begin() + 1, ranks.end());
  return ranks;
}

struct Team {
  explicit Team(Session& owner, const std::string& key = "")
      : session(owner), group(owner.join(ranks, key)) {}

  // The error with which a collective ends, at once or later.
  int error_of(ssize_t started) { return started < 0 ? static_cast<int>(-started) : session.next().error; }
  void finish(ssize_t started, const char* name) { must(-error_of(started), name); }

  [[nodiscard]] fi_addr_t address_of(std::size_t member) const { return session.addresses[ranks[member]]; }

  [[nodiscard]] Values sum(std::size_t count) const {
    Values total(count);
    for (std::size_t member = 0; member < size; ++member) {
      std::ranges::transform(total, values_of(member, count), total.begin(), std::plus());
    }
    return total;
  }

  [[nodiscard]] Values joined(const Counts& counts) const {
    Values all;
    for (std::size_t member = 0; member < size; ++member)
      std::ranges::copy(values_of(member, counts[member]), std::back_inserter(all));
    return all;
  }

  template <class Value>
  ssize_t allreduce(Value& value, int datatype, int op = FI_SUM) {
    return fi_allreduce(ep, &value, 1, nullptr, &value, nullptr, address, fi_datatype(datatype), fi_op(op), 0,
                        nullptr);
  }

  Session& session;
  std::vector<std::uint32_t> ranks = rotated_ranks(session);
  Owned<fid_mc> group;
  fid_ep* ep = session.ep;
  fi_addr_t address = fi_mc_addr(group.get());
  std::size_t size = ranks.size(), self = std::ranges::find(ranks, session.rank) - ranks.begin();
};

void run_rooted(Team& team, std::size_t count, std::size_t root_index, bool in_place) {
  const bool is_root = team.self == root_index;
  const fi_addr_t root = team.address_of(root_index);
  const Values own = values_of(team.self, count), all = team.joined(Counts(team.size, count));
  const std::size_t offset = team.self * count;
  const auto at_root = [&](auto* pointer) { return is_root ? pointer : nullptr; };
  in_place = in_place && is_root;

  Values result = own;
  team.finish(fi_broadcast(team.ep, result.data(), count, nullptr, team.address, root, FI_INT32, 0, nullptr),
              "broadcast");
  check(result == values_of(root_index, count), "broadcast");

  result = in_place ? own : Values(count);
  team.finish(fi_reduce(team.ep, in_place ? result.data() : own.data(), count, nullptr,
                        at_root(result.data()), nullptr, team.address, root, FI_INT32, FI_SUM, 0, nullptr),
              "reduce");
  check(!is_root || result == team.sum(count), "reduce");

  result.assign(all.size(), 0);
  if (in_place) std::ranges::copy(own, result.data() + offset);
  team.finish(fi_gather(team.ep, in_place ? result.data() + offset : own.data(), count, nullptr,
                        at_root(result.data()), nullptr, team.address, root, FI_INT32, 0, nullptr),
              "gather");
  check(!is_root || result == all, "gather");

  // The root counts in bytes and the others in words.
  result.assign(count, 0);
  team.finish(fi_scatter(team.ep, at_root(all.data()), is_root ? 4 * count : count, nullptr,
                         in_place ? nullptr : result.data(), nullptr, team.address, root,
                         is_root ? FI_UINT8 : FI_INT32, 0, nullptr),
              "scatter");
  check(in_place || result == own, "scatter");
}

void run_allreduce(Team& team, std::size_t count, bool in_place) {
  Values own = values_of(team.self, count), other(count);
  Values& result = in_place ? own : other;
  team.finish(fi_allreduce(team.ep, own.data(), count, nullptr, result.data(), nullptr, team.address,
                           FI_INT32, FI_SUM, 0, nullptr),
              "allreduce");
  check(result == team.sum(count), "allreduce");
}

// `allgather` and `reduce_scatter` start the even or the uneven form, given a buffer and a result.
template <class Allgather, class ReduceScatter>
void run_blocks(Team& team, const Counts& counts, bool in_place, Allgather allgather,
                ReduceScatter reduce_scatter) {
  const Values own = values_of(team.self, counts[team.self]), all = team.joined(counts);
  const std::size_t offset = std::accumulate(counts.data(), counts.data() + team.self, std::size_t{0});

  Values result(all.size());
  if (in_place) std::ranges::copy(own, result.data() + offset);
  team.finish(allgather(in_place ? result.data() + offset : own.data(), result.data()), "allgather");
  check(result == all, "allgather");

  Values whole = values_of(team.self, all.size()), block(own.size());
  Values& reduced = in_place ? whole : block;
  team.finish(reduce_scatter(whole.data(), reduced.data()), "reduce_scatter");
  check(slice(reduced, 0, own.size()) == slice(team.sum(all.size()), offset, own.size()), "reduce_scatter");
}

}  // namespace

void run_collectives(Session& session) {
  using namespace std::chrono_literals;
  Team team(session);
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  if (team.self == 0) std::this_thread::sleep_for(200us);
  std::int64_t last_came = now();
  team.finish(fi_barrier(team.ep, team.address, nullptr), "barrier");
  const std::int64_t left = now();
  team.finish(team.allreduce(last_came, FI_INT64, FI_MAX), "allreduce");
  check(left > last_came, "a member left the barrier before the last one came");

  // Around a slot, the inline limit and a packet, and through a window.
  std::size_t round = 0;
  for (const std::size_t count : {0, 1, 65, 256, 257, 3001}) {
    for (const bool in_place : {false, true}) {
      run_rooted(team, count, round++ % team.size, in_place);
      run_allreduce(team, count, in_place);
      run_blocks(
          team, Counts(team.size, count), in_place,
          [&](const void* from, void* into) {
            return fi_allgather(team.ep, from, count, nullptr, into, nullptr, team.address, FI_INT32, 0,
                                nullptr);
          },
          [&](const void* from, void* into) {
            return fi_reduce_scatter(team.ep, from, count, nullptr, into, nullptr, team.address, FI_INT32,
                                     FI_SUM, 0, nullptr);
          });
    }
  }
}

void run_uneven_collectives(Session& session) {
  Team team(session);
  fi_weir_uneven_ops* uneven = nullptr;
  must(fi_open_ops(&team.ep->fid, FI_WEIR_UNEVEN_OPS, 0, reinterpret_cast<void**>(&uneven), nullptr),
       "fi_open_ops");
  for (const std::size_t scale : {0, 1, 50, 1111}) {
    Counts counts(team.size);
    for (std::size_t member = 0; member < team.size; ++member) counts[member] = (member * 3 + 2) % 4 * scale;
    for (const bool in_place : {false, true}) {
      run_blocks(
          team, counts, in_place,
          [&](const void* from, void* into) {
            return uneven->allgather(team.ep, from, into, counts.data(), team.address, FI_INT32, 0, nullptr);
          },
          [&](const void* from, void* into) {
            return uneven->reduce_scatter(team.ep, from, into, counts.data(), team.address, FI_INT32, FI_SUM,
                                          0, nullptr);
          });
    }
  }
}

// Each operator and datatype reaches the ALU that it names. It needs four members.
void run_arithmetic(Session& session) {
  Team team(session);
  const auto expect = [&]<class Value>(int op, int datatype, std::array<Value, 4> operands, Value wanted) {
    Value value = operands.at(team.self);
    team.finish(team.allreduce(value, datatype, op), "allreduce");
    check(value == wanted, "operator " + std::to_string(op) + " on datatype " + std::to_string(datatype));
  };
  const auto signedness = [&]<class Value>(int datatype, Value minimum) {
    expect(FI_MIN, datatype, {3, static_cast<Value>(-1), 2, 5}, minimum);
  };
  signedness(FI_INT8, std::int8_t{-1});
  signedness(FI_UINT8, std::uint8_t{2});
  signedness(FI_INT16, std::int16_t{-1});
  signedness(FI_UINT16, std::uint16_t{2});
  signedness(FI_INT32, std::int32_t{-1});
  signedness(FI_UINT32, std::uint32_t{2});
  signedness(FI_INT64, std::int64_t{-1});
  signedness(FI_UINT64, std::uint64_t{2});

  for (const auto& [op, wanted] :
       {std::pair{FI_SUM, 40}, {FI_PROD, 5880}, {FI_MAX, 15}, {FI_BAND, 4}, {FI_BOR, 15}, {FI_BXOR, 2}}) {
    expect(op, FI_INT32, {4, 7, 14, 15}, wanted);
  }
  expect(FI_LAND, FI_INT32, {4, 0, 2, 1}, 0);
  expect(FI_LOR, FI_INT32, {4, 0, 2, 0}, 1);
  expect(FI_LXOR, FI_INT32, {4, 0, 2, 0}, 0);
  expect(FI_SUM, FI_FLOAT, {0.5F, 1.0F, 2.0F, -0.25F}, 3.25F);
  expect(FI_SUM, FI_WEIR_FLOAT16, {0x3c00, 0x3c00, 0x3c00, 0x3c00}, std::uint16_t{0x4400});   // 4 x 1.0
  expect(FI_SUM, FI_WEIR_BFLOAT16, {0x3f80, 0x3f80, 0x3f80, 0x3f80}, std::uint16_t{0x4080});  // 4 x 1.0
  expect(FI_SUM, FI_DOUBLE_COMPLEX, {{{1, 2}, {3, 4}, {5, 6}, {7, -8}}}, std::complex<double>{16, 4});
  using Located = std::pair<float, std::int32_t>;
  expect(FI_WEIR_MINLOC, FI_FLOAT, {{{2, 10}, {1, 11}, {3, 12}, {1, 9}}}, Located{1, 9});
  expect(FI_WEIR_MAXLOC, FI_FLOAT, {{{2, 10}, {1, 11}, {3, 12}, {1, 9}}}, Located{3, 12});
}

void disagree(Session& session) {
  Team team(session, "first");
  std::int32_t value = 1;
  check(team.error_of(team.allreduce(value, FI_INT32, team.self == 1 ? FI_MAX : FI_SUM)) == FI_WEIR_MISMATCH,
        "a mismatch");
  check(team.allreduce(value, FI_INT32) == -FI_WEIR_BROKEN, "the call after a mismatch");

  Team fresh(session, "second");
  run_allreduce(fresh, 10, false);
}

// With room for one group, which cannot be taken over because a barrier is under way in it.
void fill_the_table(Session& session) {
  Team holder(session, "holder"), late(session, "late");
  run_allreduce(holder, 1, false);
  if (holder.self != 0) must(fi_barrier(holder.ep, holder.address, nullptr), "fi_barrier");

  int at_once = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::int32_t value = 1;
    const ssize_t started = late.allreduce(value, FI_INT32);
    check(late.error_of(started) == FI_WEIR_NO_ENTRY && value == 1, "a refusal");
    if (started < 0) ++at_once;
  }
  check(at_once > 0, "every refusal went to the NIC");

  holder.finish(holder.self == 0 ? fi_barrier(holder.ep, holder.address, nullptr) : 0, "barrier");
  holder.group.reset();

  // The members' sequence numbers must still agree when the refusals end.
  for (int attempt = 0; attempt < 100000; ++attempt) {
    std::int32_t value = 1;
    const int error = late.error_of(late.allreduce(value, FI_INT32));
    if (error != FI_WEIR_NO_ENTRY)
      return check(error == 0 && value == static_cast<int>(late.size), "the sum");
  }
  check(false, "the entry was never handed on");
}

}  // namespace weir::test
