// The command that each collective becomes, and what its Done becomes.
#include <gmock/gmock.h>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

using Kind = hw::Collective;
using Op = hw::Operator;
using Type = hw::ElementType;
using Stretch = std::tuple<std::uint64_t, std::uint64_t, const void*>;  // offset, length, address

const Stretch nothing{0, 0, nullptr};

// The endpoint, rank 2, is member 1 of four.
class Collectives : public ProviderTest {
 protected:
  void expect(ssize_t result, const hw::Signature& signature, const Stretch& gives, const Stretch& takes) {
    ASSERT_EQ(result, 0);
    const auto command = nic.last<abi::Collective>();
    EXPECT_EQ(command.sequence, sequence++);
    EXPECT_EQ(command.signature, signature) << "at " << command.sequence;
    const auto stretch = [](const abi::Part& part) {
      return Stretch{part.offset, part.length, label(part.address)};
    };
    EXPECT_EQ(stretch(command.gives), gives) << "at " << command.sequence;
    EXPECT_EQ(stretch(command.takes), takes) << "at " << command.sequence;
  }

  ssize_t allreduce(std::size_t count, int datatype = FI_UINT8, int op = FI_SUM) {
    return fi_allreduce(ep, in, count, nullptr, out, nullptr, address, fi_datatype(datatype), fi_op(op), 0,
                        label(1));
  }

  // Ends the last collective, and gives the error of its completion.
  int finish(abi::Status status, std::uint64_t refused_until = 0) {
    nic.raise(abi::Done{nic.last<abi::Collective>().cookie, status, refused_until});
    return only().error;
  }

  int query(fi_collective_op collective, int op, int datatype) {
    attributes = {.op = fi_op(op), .datatype = fi_datatype(datatype)};
    return fi_query_collective(session.domain.get(), collective, &attributes, 0);
  }

  Owned<fid_mc> group = session.join({5, 2, 0, 9});
  fi_addr_t address = fi_mc_addr(group.get());
  Data input = pattern(80000, 1), output = Data(80000);
  std::uint8_t *in = input.data(), *out = output.data();
  std::uint64_t sequence = 0;
  fi_collective_attr attributes{};
};

hw::Signature moving(Kind kind, std::uint16_t root, std::uint64_t length) {
  return {kind, Op::bit_or, Type::uint8, root, length};
}

TEST_F(Collectives, WholeVectors) {
  expect(fi_barrier(ep, address, nullptr), moving(Kind::barrier, 0, 0), nothing, nothing);
  expect(fi_broadcast(ep, in, 5000, nullptr, address, at(2), FI_FLOAT, FI_RECV, nullptr),
         moving(Kind::bcast, 1, 20000), {0, 20000, in}, nothing);
  expect(fi_broadcast(ep, out, 1250, nullptr, address, at(9), FI_LONG_DOUBLE, FI_SEND, nullptr),
         moving(Kind::bcast, 3, 20000), nothing, {0, 20000, out});
  expect(fi_reduce(ep, in, 5000, nullptr, out, nullptr, address, at(2), FI_INT32, FI_MIN, 0, nullptr),
         {Kind::reduce, Op::min, Type::int32, 1, 20000}, {0, 20000, in}, {0, 20000, out});
  expect(fi_reduce(ep, in, 5000, nullptr, nullptr, nullptr, address, at(5), FI_UINT32, FI_MAX, 0, nullptr),
         {Kind::reduce, Op::max, Type::uint32, 0, 20000}, {0, 20000, in}, nothing);
  expect(allreduce(1250, FI_DOUBLE_COMPLEX), {Kind::allreduce, Op::sum, Type::float64, 0, 20000},
         {0, 20000, in}, {0, 20000, out});
  expect(allreduce(2500, FI_FLOAT, FI_WEIR_MAXLOC), {Kind::allreduce, Op::maxloc, Type::float32, 0, 20000},
         {0, 20000, in}, {0, 20000, out});
  expect(allreduce(0, FI_WEIR_BFLOAT16), {Kind::allreduce, Op::sum, Type::bfloat16, 0, 0}, nothing, nothing);
}

TEST_F(Collectives, Blocks) {
  const auto gather = [&](void* result, Rank root) {
    return fi_gather(ep, in, 10000, nullptr, result, nullptr, address, at(root), FI_INT16, 0, nullptr);
  };
  const auto scatter = [&](const void* buffer, void* result, Rank root) {
    return fi_scatter(ep, buffer, 10000, nullptr, result, nullptr, address, at(root), FI_INT16, 0, nullptr);
  };
  expect(gather(out, 2), moving(Kind::gather, 1, 80000), {20000, 20000, in}, {0, 80000, out});
  expect(gather(nullptr, 0), moving(Kind::gather, 2, 80000), {20000, 20000, in}, nothing);
  expect(scatter(nullptr, out, 0), moving(Kind::scatter, 2, 80000), nothing, {20000, 20000, out});
  expect(scatter(in, out, 2), moving(Kind::scatter, 1, 80000), {0, 80000, in}, {20000, 20000, out});
  expect(scatter(in, nullptr, 2), moving(Kind::scatter, 1, 80000), {0, 80000, in}, nothing);
  expect(scatter(in, in + 20000, 2), moving(Kind::scatter, 1, 80000), {0, 80000, in}, nothing);
  expect(fi_allgather(ep, out + 20000, 2500, nullptr, out, nullptr, address, FI_DOUBLE, 0, nullptr),
         moving(Kind::allgather, 0, 80000), {20000, 20000, out + 20000}, {0, 80000, out});
  expect(fi_reduce_scatter(ep, in, 2500, nullptr, in, nullptr, address, FI_INT64, FI_BXOR, 0, nullptr),
         {Kind::reduce_scatter, Op::bit_xor, Type::int64, 0, 80000}, {0, 80000, in}, {20000, 20000, in});
}

TEST_F(Collectives, UnevenBlocksAreSignedByTheirBytes) {
  fi_weir_uneven_ops* uneven = nullptr;
  ASSERT_EQ(fi_open_ops(&ep->fid, FI_WEIR_UNEVEN_OPS, 0, reinterpret_cast<void**>(&uneven), nullptr), 0);
  const std::array<std::size_t, 4> words{30, 3000, 0, 70}, bytes{120, 12000, 0, 280},
      swapped{30, 3000, 70, 0};
  ASSERT_EQ(uneven->allgather(ep, in, out, bytes.data(), address, FI_UINT8, 0, nullptr), 0);
  const std::uint16_t digest = nic.last<abi::Collective>().signature.root;
  ++sequence;
  expect(uneven->allgather(ep, in, out, words.data(), address, FI_FLOAT, 0, nullptr),
         moving(Kind::allgather, digest, 12400), {120, 12000, in}, {0, 12400, out});
  expect(uneven->reduce_scatter(ep, in, out, words.data(), address, FI_FLOAT, FI_SUM, 0, nullptr),
         {Kind::reduce_scatter, Op::sum, Type::float32, digest, 12400}, {0, 12400, in}, {120, 12000, out});
  ASSERT_EQ(uneven->allgather(ep, in, out, swapped.data(), address, FI_FLOAT, 0, nullptr), 0);
  EXPECT_NE(nic.last<abi::Collective>().signature.root, digest);
}

TEST_F(Collectives, PartsOfUpTo8KiBTravelInlineAsMessagesDo) {
  expect(allreduce(8193), {Kind::allreduce, Op::sum, Type::uint8, 0, 8193}, {0, 8193, in}, {0, 8193, out});
  EXPECT_TRUE(nic.posted.back().bytes.empty());
  expect(allreduce(8192), {Kind::allreduce, Op::sum, Type::uint8, 0, 8192}, {0, 8192, nullptr},
         {0, 8192, nullptr});
  EXPECT_EQ(nic.posted.back().bytes, pattern(8192, 1));

  Data result = pattern(8192, 2);
  nic.raise(abi::Done{nic.last<abi::Collective>().cookie}, result);
  const Outcome outcome = only();
  EXPECT_EQ(outcome.op_context, label(1));
  EXPECT_EQ(outcome.flags, FI_COLLECTIVE);
  result.resize(output.size());
  EXPECT_EQ(output, result);
}

TEST_F(Collectives, DoomedOnesAreRefusedAtOnceButStillCounted) {
  ASSERT_EQ(allreduce(1), 0);
  EXPECT_EQ(finish(abi::Status::no_entry, 3), FI_WEIR_NO_ENTRY);
  EXPECT_EQ(allreduce(1), -FI_WEIR_NO_ENTRY);
  EXPECT_EQ(fi_barrier(ep, address, nullptr), -FI_WEIR_NO_ENTRY);
  ASSERT_EQ(allreduce(2049), 0);
  EXPECT_EQ(nic.last<abi::Collective>().sequence, 3);

  EXPECT_EQ(finish(abi::Status::no_window, 6), FI_WEIR_NO_WINDOW);
  ASSERT_EQ(allreduce(2048), 0) << "this one needs no window";
  EXPECT_EQ(allreduce(2049), -FI_WEIR_NO_WINDOW);
  ASSERT_EQ(allreduce(2049), 0);
  EXPECT_EQ(nic.last<abi::Collective>().sequence, 6);

  EXPECT_EQ(finish(abi::Status::mismatch), FI_WEIR_MISMATCH);
  EXPECT_EQ(allreduce(1), -FI_WEIR_BROKEN);
  EXPECT_EQ(nic.posted.size(), 5) << "the join and four collectives";
  EXPECT_EQ(output, Data(output.size()));
}

TEST_F(Collectives, BadArgumentsTakeNoSequenceNumber) {
  EXPECT_EQ(allreduce(1, FI_FLOAT, FI_PROD), -FI_EOPNOTSUPP);
  EXPECT_EQ(allreduce(1ULL << 37, FI_DOUBLE), -FI_EMSGSIZE);
  EXPECT_EQ(allreduce(1ULL << 61, FI_DOUBLE), -FI_EMSGSIZE);
  EXPECT_EQ(fi_barrier(ep, at(0), nullptr), -FI_EINVAL);
  EXPECT_EQ(fi_broadcast(ep, in, 1, nullptr, address, at(3), FI_INT8, 0, nullptr), -FI_EINVAL);
  EXPECT_EQ(fi_broadcast(ep, nullptr, 5000, nullptr, address, at(5), FI_INT8, 0, nullptr), -FI_EINVAL);
  expect(fi_barrier(ep, address, nullptr), moving(Kind::barrier, 0, 0), nothing, nothing);
}

TEST_F(Collectives, JoinsCarryADigestOfTheKeyAndAFreshHandle) {
  const auto keyless = nic.last<abi::Join>();
  EXPECT_EQ(keyless.key, 0);
  const auto join = [&](const std::string& key) {
    const auto other = session.join({2, 3}, key);
    return nic.last<abi::Join>();
  };
  const abi::Join first = join("ab"), second = join("ab");
  EXPECT_EQ(first.key, second.key);
  EXPECT_NE(first.group, second.group);
  EXPECT_NE(join("ba").key, first.key);
  EXPECT_NE(join({'\0'}).key, 0);
}

TEST_F(Collectives, AGroupMayBeClosedWithWorkOutstandingOrAfterItsEndpoint) {
  ASSERT_EQ(allreduce(1), 0);
  const auto command = nic.last<abi::Collective>();
  group.reset();
  EXPECT_EQ(nic.last<abi::Leave>().group, command.group);
  EXPECT_EQ(allreduce(1), -FI_EINVAL);
  nic.raise(abi::Done{command.cookie}, {42});
  EXPECT_EQ(only().error, 0);
  EXPECT_EQ(output[0], 42);

  group = session.join({2, 3});
  const abi::GroupHandle leaked = nic.last<abi::Join>().group;
  session.endpoint.reset();
  EXPECT_EQ(nic.last<abi::Leave>().group, leaked);
  const std::size_t commands = nic.posted.size();
  EXPECT_EQ(fi_close(&group.release()->fid), 0);
  EXPECT_EQ(nic.posted.size(), commands);
}

TEST_F(Collectives, AJoinThatTheProviderManagesWaitsForAllMembers) {
  group.reset();
  const auto set = session.make_set({2, 3});
  fid_mc* joined = nullptr;
  ASSERT_EQ(fi_av_set_addr(set.get(), &address), 0);
  ASSERT_EQ(fi_join_collective(ep, address, set.get(), 0, &joined, nullptr), 0);
  group.reset(joined);
  std::uint32_t kind = 0;
  fi_eq_entry event{};
  EXPECT_EQ(fi_eq_read(session.events.get(), &kind, &event, sizeof event, 0), -FI_EAGAIN);
  EXPECT_EQ(nic.last<abi::Collective>().signature.collective, Kind::barrier);
  nic.raise(abi::Done{nic.last<abi::Collective>().cookie});
  EXPECT_EQ(fi_eq_read(session.events.get(), &kind, &event, sizeof event, 0), sizeof event);
  EXPECT_EQ(kind, FI_JOIN_COMPLETE);
  EXPECT_TRUE(session.drain().empty());
}

TEST_F(Collectives, AGroupOfOneNeverReachesTheNic) {
  const std::size_t commands = nic.posted.size();
  auto alone = session.join({2});
  address = fi_mc_addr(alone.get());
  ASSERT_EQ(allreduce(input.size() / 8, FI_DOUBLE), 0);
  EXPECT_EQ(only().op_context, label(1));
  EXPECT_EQ(output, input);
  alone.reset();
  EXPECT_EQ(nic.posted.size(), commands);
}

TEST_F(Collectives, QueryFollowsTheSwitchConfiguration) {
  EXPECT_EQ(query(FI_BARRIER, FI_NOOP, FI_VOID), 0);
  EXPECT_EQ(query(FI_ALLREDUCE, FI_WEIR_MINLOC, FI_DOUBLE), 0);
  EXPECT_EQ(attributes.datatype_attr.size, 16);
  EXPECT_EQ(attributes.datatype_attr.count, (1ULL << 36) - 1);
  EXPECT_EQ(attributes.max_members, ScriptedNic::job_size);
  EXPECT_EQ(query(FI_REDUCE, FI_SUM, FI_WEIR_FLOAT16), 0);
  EXPECT_EQ(query(FI_ALLTOALL, FI_NOOP, FI_INT32), -FI_EOPNOTSUPP);
  for (const auto& [op, datatype] : std::vector<std::pair<int, int>>{{FI_PROD, FI_INT32},
                                                                     {FI_SUM, FI_LONG_DOUBLE},
                                                                     {FI_BAND, FI_FLOAT},
                                                                     {FI_MAX, FI_FLOAT_COMPLEX},
                                                                     {FI_WEIR_MAXLOC, FI_INT16},
                                                                     {FI_CSWAP, FI_INT32},
                                                                     {FI_SUM, FI_VOID},
                                                                     {FI_SUM, 100}}) {
    EXPECT_EQ(query(FI_REDUCE_SCATTER, op, datatype), -FI_EOPNOTSUPP) << op << " " << datatype;
  }

  nic.configuration = "full";
  EXPECT_EQ(query(FI_ALLREDUCE, FI_PROD, FI_INT32), 0);
  EXPECT_EQ(query(FI_ALLREDUCE, FI_PROD, FI_DOUBLE_COMPLEX), -FI_EOPNOTSUPP);
  nic.configuration = "tiny";
  EXPECT_EQ(query(FI_ALLREDUCE, FI_SUM, FI_INT8), -FI_EOPNOTSUPP);
  EXPECT_EQ(query(FI_GATHER, FI_NOOP, FI_INT8), 0);
}

}  // namespace
}  // namespace weir::test
