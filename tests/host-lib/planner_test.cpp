// Rules, the model and the decision, on a machine whose times can be worked out by hand.
#include <gmock/gmock.h>

#include "host-lib/plans.hpp"

namespace weir::host {
namespace {

using testing::HasSubstr;

// One switch. A bare header takes 1,000 ns from host to host.
Costs machine(int hosts, int ranks_a_host = 1) {
  return {.overhead = 100,
          .gap = 10,
          .nic_latency = 200,
          .link_latency = 270,
          .router_latency = 50,
          .shared_latency = 150,
          .copy = 0.05,
          .reduce = 0.1,
          .flit_time = 10,
          .flit_bytes = 100,
          .packet_bytes = 4000,
          .eager_bytes = 8000,
          .unit_latency = 100,
          .alu_latency = 50,
          .window_slots = 16,
          .hosts = hosts,
          .ranks_a_host = ranks_a_host};
}

TEST(Model, GivesTheLogGpTimeOfOneMessage) {
  const auto bcast = [](Size bytes, int ranks_a_host) {
    return predict(machine(2), Placement::packed(2, ranks_a_host), {Collective::bcast, bytes},
                   {Algorithm::k_nomial});
  };
  EXPECT_DOUBLE_EQ(bcast(1000, 1), 2 * (100 + 50) + 1000 + 11 * 10);
  EXPECT_DOUBLE_EQ(bcast(1000, 2), 2 * (100 + 50) + 150);
  // The fetch and the data each pass only one host's end of a NIC.
  EXPECT_DOUBLE_EQ(bcast(400'000, 1), 4 * 100 + 1000 + 2 * 800 + 4100 * 10);
}

TEST(Model, CostsSurviveTheirText) {
  Costs costs = machine(7, 3);
  costs.patterns = {{1, 2, 3, 1.25, 2, 1, 1, 1.5, 2}, {6, 3, 5, 1.5, 4, 5, 3, 2, 3}};
  EXPECT_EQ(decode_costs(encode(costs)), costs);
  const std::string text = encode(costs);
  for (const std::string& bad :
       {std::string(), text.substr(0, text.size() - 2), "weir-costs-0" + text.substr(12)}) {
    EXPECT_THROW(decode_costs(bad), std::invalid_argument) << bad;
  }
}

Decision decide(const Costs& costs, Mode mode, const Problem& problem, const Rules& rules = {}) {
  Planner planner(costs, Placement::packed(costs.hosts * costs.ranks_a_host, costs.ranks_a_host));
  Facts facts{problem.collective, planner.placement().members()};
  if (problem.ordered) facts.arithmetic = Reason::user_operator;
  return planner.decide(mode, facts, problem, rules);
}

TEST(Planner, FollowsThePlatform) {
  const Problem problem{Collective::allreduce, 8, 8};
  Costs costs = machine(64);
  const auto radix = [&] { return decide(costs, Mode::host, problem).chosen.method.radix; };
  costs.overhead = 0;
  EXPECT_EQ(radix(), 64);
  costs.overhead = 1e5;
  EXPECT_EQ(radix(), 2);
}

TEST(Planner, WeighsThePathsOnlyInAuto) {
  Costs costs = machine(16);
  const Problem problem{Collective::allreduce, 8, 8};
  EXPECT_EQ(decide(costs, Mode::automatic, problem).reason, std::nullopt);
  costs.alu_latency = 1e5;
  EXPECT_EQ(decide(costs, Mode::automatic, problem).reason, Reason::slower);
  EXPECT_EQ(decide(costs, Mode::offload, problem).reason, std::nullopt);
}

TEST(Planner, AnAlltoallvVotesOnlyWhereThatIsAllowedAndCanPay) {
  const auto quorum = [](int hosts, Mode mode, const char* rules = "") {
    return decide(machine(hosts), mode, {Collective::alltoallv}, parse_rules(rules)).chosen.method.quorum;
  };
  EXPECT_GT(quorum(64, Mode::automatic), 0);
  EXPECT_LE(quorum(64, Mode::automatic), 2 * 63);
  EXPECT_EQ(quorum(4, Mode::automatic), 0);
  EXPECT_EQ(quorum(64, Mode::host), 0);
  for (const char* rules : {"all host", "alltoallv pairwise", "alltoallv bruck"})
    EXPECT_EQ(quorum(64, Mode::automatic, rules), 0) << rules;
}

TEST(Planner, EveryChoiceCanRunAndHasATime) {
  for (const auto& [hosts, ranks_a_host] : {std::pair(2, 1), {3, 2}, {17, 1}, {10, 5}, {4096, 1}}) {
    const Costs costs = machine(hosts, ranks_a_host);
    const Planner planner(costs, Placement::packed(hosts * ranks_a_host - ranks_a_host / 2, ranks_a_host));
    for (int collective = 0; collective <= static_cast<int>(Collective::alltoallw); ++collective) {
      for (const Size bytes : {Size{1}, Size{1} << 15, Size{1} << 39}) {
        const Problem problem{.collective = Collective(collective),
                              .bytes = bytes,
                              .ordered = bytes == 1 && reduces(Collective(collective))};
        const std::vector<Prediction> candidates = planner.candidates(problem);
        ASSERT_FALSE(candidates.empty());
        for (const auto& [method, time] : candidates) {
          EXPECT_TRUE(can_run(method.algorithm, method.sharing, problem, planner.placement()));
          EXPECT_TRUE(time > 0 && time < 1e18) << time << ' ' << label_of(method, problem.collective);
        }
      }
    }
  }
}

TEST(Rules, ReadAsPeopleWriteThem) {
  const Rules rules =
      parse_rules(" AllReduce\t4k:1MiB  K_Ring Radix=4 segment=64K ;;\r\nall host\r\n bcast :8 switch");
  ASSERT_EQ(rules.size(), 3);
  EXPECT_EQ(rules[0].algorithm, Algorithm::k_ring);
  EXPECT_EQ(rules[0].radix, 4);
  EXPECT_EQ(rules[0].segment, 65536);
  for (const Size bytes : {4095, 4096, 1 << 20, (1 << 20) + 1}) {
    EXPECT_EQ(rules[0].covers({Collective::allreduce, bytes}), bytes % 2 == 0);
  }
  EXPECT_FALSE(rules[0].covers({Collective::reduce, 4096}));
  EXPECT_TRUE(rules[1].covers({Collective::gatherv}));
  EXPECT_FALSE(parse_rules("all :8 mpich")[0].covers({Collective::gatherv}));
  EXPECT_TRUE(parse_rules("allgather host")[0].covers({Collective::allgatherv}));
  EXPECT_FALSE(parse_rules("allgatherv host")[0].covers({Collective::allgather}));
}

TEST(Rules, BadOnesAreRefusedWithTheCause) {
  const std::map<std::string, std::string> causes{
      {"alreduce host", "did you mean 'allreduce'"},
      {"allreduce", "COLLECTIVE [MIN:MAX] CHOICE"},
      {"allreduce 4K host", "not a range"},
      {"allreduce 9:8 host", "is empty"},
      {"alltoall switch", "not one of auto, host, pairwise"},
      {"all ring", "not one of auto, host, switch, mpich"},
      {"alltoallv :64 bruck", "takes no range"},
      {"alltoallv bruck segment=1M", "a slot has at most"},
      {"bcast twin-tree radix=2", "radix: this algorithm has none"},
      {"bcast k-nomial radix=1", "radix"},
      {"bcast k-nomial 4", "NAME=VALUE"},
      {"bcast host sharing=lane", "did you mean 'lanes'"}};
  for (const auto& cause : causes) {
    EXPECT_THAT([&] { parse_rules(cause.first); },
                testing::ThrowsMessage<std::invalid_argument>(
                    testing::AllOf(HasSubstr(cause.first), HasSubstr(cause.second))));
  }
}

TEST(Rules, TheFirstThatCanBeKeptApplies) {
  const Rules rules = parse_rules("allreduce :8 mpich; allreduce dividing radix=5; allreduce k-nomial");
  const auto chosen = [&](Size bytes, bool ordered) {
    return decide(machine(20), Mode::automatic, {Collective::allreduce, bytes, 8, 0, ordered}, rules);
  };
  EXPECT_EQ(chosen(8, false).chosen.method.algorithm, Algorithm::mpich);
  EXPECT_EQ(label_of(chosen(16, false).chosen.method, Collective::allreduce), "dividing radix=5");
  EXPECT_EQ(chosen(16, false).reason, Reason::rule);
  EXPECT_EQ(chosen(16, true).rule, &rules[2]);
}

TEST(Plans, ARepeatedCallGetsTheSamePlanUntilTheRulesChange) {
  const Costs costs = machine(8);
  Plans plans(std::make_shared<Planner>(costs, Placement::packed(8, 1)), 3, Mode::host);
  const Facts facts{Collective::bcast, 8};
  const auto find = [&](Size bytes, int root = 0) {
    return plans.find({Collective::bcast, bytes, 1, root}, facts);
  };
  const std::shared_ptr<const Plan> first = find(8);
  EXPECT_NE(find(9), first);
  EXPECT_NE(find(8, 1), first);
  EXPECT_EQ(find(8), first);
  plans.set_rules(parse_rules("bcast twin-tree"));
  EXPECT_STREQ(find(8)->label, "twin-tree");
}

}  // namespace
}  // namespace weir::host
