#include <fmt/core.h>

#include <cstring>
#include <set>

#include "bench/buffers.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using bench::Buffers;
using bench::Kind;
using bench::Layout;
using bench::Plan;
using testing::ElementsAre;

constexpr double link_seconds = 20 * 5.12e-9;  // 100 ns in whole cycles
constexpr double link_rate = 12.5e9;

nlohmann::json rows_of(const std::string& arguments) {
  return json_of("weir bench --json " + arguments)["rows"];
}

std::vector<unsigned> sizes_of(const std::string& arguments) {
  std::vector<unsigned> sizes;
  for (const auto& row : rows_of(arguments)) sizes.push_back(row["bytes"]);
  return sizes;
}

TEST(BenchData, UnevenBlocksTileTheVector) {
  for (unsigned members = 2; members < 20; ++members) {
    for (const unsigned size : {8, 200, 4096}) {
      const Layout layout({.kind = Kind::allgatherv}, size, members);
      std::uint64_t next = 0;
      for (unsigned member = 0; member < members; ++member) {
        EXPECT_EQ(layout.block(member).first, next);
        EXPECT_GE(layout.block(member).count, std::max<std::uint64_t>(layout.block(0).count, 1));
        next += layout.block(member).count;
      }
      EXPECT_EQ(next, std::max(size / 8, members));
    }
  }
  const Layout layout({.kind = Kind::allgatherv}, 4096, 3);
  EXPECT_GT(layout.block(2).count, 2 * layout.block(0).count);
}

TEST(BenchData, TheCheckNoticesAWrongByteAStaleRoundAndALostMember) {
  const Plan plan{.kind = Kind::reduce};
  const Layout layout(plan, 800, 5);
  const auto reduce = [&](unsigned members, std::uint64_t round) {
    std::array<double, 100> sum{}, operand{};
    for (unsigned member = 0; member < members; ++member) {
      std::memcpy(operand.data(), Buffers(plan, layout, member, round).given.data(), 800);
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += operand[i];
    }
    Buffers root(plan, layout, 0, 1);
    std::memcpy(root.taken.data(), sum.data(), 800);
    return root;
  };
  Buffers right = reduce(5, 1);
  EXPECT_NO_THROW(right.check());
  EXPECT_THROW(reduce(5, 2).check(), std::runtime_error);
  EXPECT_THROW(reduce(4, 1).check(), std::runtime_error);
  right.taken[792] ^= std::byte{1};
  EXPECT_THAT([&] { right.check(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("element 99 of a 800 B reduce")));
}

TEST(BenchData, AnExchangeTilesEveryMembersVector) {
  for (unsigned members = 2; members < 12; ++members) {
    const Layout layout({.kind = Kind::alltoallv}, 4096, members);
    for (unsigned member = 0; member < members; ++member) {
      std::uint64_t next = 0;
      for (unsigned peer = 0; peer < members; ++peer) {
        EXPECT_EQ(layout.exchanged(member, peer).first, next);
        EXPECT_EQ(layout.exchanged(member, peer).count, layout.exchanged(peer, member).count);
        next += layout.exchanged(member, peer).count;
      }
      EXPECT_EQ(next, 512);
    }
  }
}

// The results of five members, from MPI's definitions.
std::vector<Buffers> results_by_hand(Kind kind) {
  const Plan plan{kind, hw::ElementType::uint8};
  const Layout layout(plan, 40, 5);
  std::vector<Buffers> all;
  all.reserve(5);
  for (unsigned member = 0; member < 5; ++member) all.emplace_back(plan, layout, member, 1);
  for (unsigned taker = 0; taker < 5; ++taker) {
    const unsigned summed = kind == Kind::allreduce ? 5 : kind == Kind::scan ? taker + 1 : taker;
    for (unsigned i = 0; i < 40; ++i) {
      unsigned sum = 0;
      for (unsigned giver = 0; giver < summed && pattern(kind).reduces(); ++giver)
        sum += unsigned(all[giver].given[i]);
      all[taker].taken[i] = kind == Kind::alltoall    ? all[i / 8].given[taker * 8 + i % 8]
                            : kind == Kind::allgather ? all[i / 8].given[i % 8]
                                                      : std::byte(sum);
    }
  }
  return all;
}

bool passes(const std::vector<Buffers>& all) try {
  std::uint64_t parity = 0;
  for (const Buffers& each : all) {
    each.check();
    parity ^= each.witness();
  }
  return parity == 0;
} catch (const std::runtime_error&) {
  return false;
}

TEST(BenchData, ChecksAndWitnessesNoticeAnyWrongByteOnOneMemberOrOnAllFromIt) {
  for (const Kind kind : {Kind::allreduce, Kind::allgather, Kind::alltoall, Kind::scan, Kind::exscan}) {
    const std::vector<Buffers> right = results_by_hand(kind);
    EXPECT_TRUE(passes(right)) << pattern(kind).name;
    for (unsigned first = kind == Kind::exscan ? 1 : 0; first < 5; ++first) {
      for (unsigned byte = 0; byte < 40; ++byte) {
        std::vector<Buffers> wrong = right;
        for (unsigned member = first; member < 5; ++member) {
          wrong[member].taken[byte] = std::byte(unsigned(wrong[member].taken[byte]) + 1);
          EXPECT_FALSE(passes(wrong)) << pattern(kind).name << " " << first << " to " << member;
        }
      }
    }
  }
}

TEST(BenchData, APercentileIsTheLeastValueThatSoManyDoNotExceed) {
  bench::Samples samples;
  for (int value = 200; value > 0; --value) samples.values.push_back(value);
  EXPECT_THAT(
      (std::array{samples.percentile(0), samples.percentile(50), samples.percentile(99), samples.mean()}),
      ElementsAre(1, 100, 198, 100.5));
}

TEST(Bench, AWrongResultOnAnyRankFailsTheRun) {
  for (const std::string kind : {"allreduce", "bcast", "allgather"}) {
    const Result result =
        type("weir bench --json -n 4 -m 1K:1K " + kind + " -genv LD_PRELOAD libweir-test-spoiler.so");
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.err, HasSubstr("wrong result"));
    EXPECT_EQ(nlohmann::json::parse(result.out)["complete"], false);
  }
}

TEST(Bench, EveryCollectiveIsValidatedAndNoFasterThanItsBound) {
  const std::set<std::string> never_offloaded{"gatherv",   "scatterv", "alltoall", "alltoallv",
                                              "alltoallw", "scan",     "exscan"};
  for (const bench::Pattern& pattern : bench::patterns) {
    for (const std::string mode : {"switch", "mpich", "host --ppn 2 --overlap"}) {
      const std::string name(pattern.name);
      if (name == "pingpong" && mode.ends_with("--overlap")) continue;
      const auto rows = rows_of(fmt::format("{} -n 5 -m 2K:4K -i 1 --collectives {}", name, mode));
      EXPECT_EQ(rows.size(), name == "barrier" ? 1 : 2);
      for (const auto& row : rows) {
        const bool is_offloaded = mode == "switch" && !never_offloaded.contains(name);
        EXPECT_GT(row["seconds"], row["bound_seconds"]) << name;
        EXPECT_EQ(row["path"], name == "pingpong" ? "" : is_offloaded ? "switch" : "host") << name;
        EXPECT_EQ(row["algorithm"].get<std::string>().empty(), name == "pingpong") << name;
      }
    }
  }
}

TEST(Bench, TypesAndOperatorsAreValidatedAndAFallbackIsShown) {
  for (const std::string choice : {"int8 --op sum", "uint16 --op max", "int32 --op logical_and",
                                   "uint64 --op bit_xor", "float32 --op min"}) {
    EXPECT_EQ(rows_of("allreduce -n 3 -m 256:256 -i 1 --type " + choice).at(0)["path"], "switch");
  }
  EXPECT_THAT(type("weir bench allreduce -n 3 -m 256:256 --op product").out,
              testing::ContainsRegex("\n256 [ 0-9.]+ host  [^(]+ \\([a-z]"));
}

TEST(FullBench, EveryTypeAndOperatorAgreesWithTheReference) {
  for (const std::string_view type : hw::element_type_names) {
    for (const std::string_view op : hw::operator_names) {
      const bool is_float = type.starts_with("float"), is_arithmetic = op.find('_') == std::string_view::npos;
      if (type.ends_with("float16") || op.ends_with("loc") || (is_float && !is_arithmetic)) continue;
      const std::string choice = " --type " + std::string(type) + " --op " + std::string(op);
      EXPECT_EQ(rows_of("allreduce -n 5 -m 1K:1K -i 1 --platform full" + choice).at(0)["path"], "switch")
          << choice;
    }
  }
}

TEST(Bench, ASizeIsTheLargestBufferWithAnElementAPeer) {
  EXPECT_THAT(sizes_of("gather -n 6 -m 256 -i 1"), ElementsAre(48, 96, 240));
  EXPECT_THAT(sizes_of("bcast -n 2 -m 1:5 --type uint8 -i 1"), ElementsAre(1, 2, 4));
  EXPECT_THAT(sizes_of("bcast -n 2 -m 8:4000 --factor 8 -i 1"), ElementsAre(8, 64, 512));
}

TEST(Bench, TheBoundIsWireLatencyAndTheBusiestLinksBytes) {
  // On 20 hosts the farthest ranks are four links apart, and the nearest two.
  EXPECT_NEAR(rows_of("bcast -n 20 -m 8K:8K").at(0)["bound_seconds"], 4 * link_seconds + 8192 / link_rate,
              1e-12);
  const nlohmann::json gather = rows_of("gather -n 20 -m 8000:8000").at(0);
  EXPECT_NEAR(gather["bound_seconds"], 2 * link_seconds + 7600 / link_rate, 1e-12);
  EXPECT_NEAR(gather["link_share"], 7600 / link_rate / gather["seconds"].get<double>(), 1e-9);
}

TEST(Bench, RanksOfAHostShareItsLinkAndNeedNoneAmongThemselves) {
  const auto bound = [](const std::string& arguments) {
    return rows_of(arguments + " -n 6 -m 6000:6000 -i 1 --collectives mpich")
        .at(0)["bound_seconds"]
        .get<double>();
  };
  EXPECT_NEAR(bound("allreduce --ppn 3"), 2 * link_seconds + 6000 / link_rate, 1e-12);
  EXPECT_NEAR(bound("gather --ppn 4"), 2 * link_seconds + 2 * 1000 / link_rate, 1e-12);
  EXPECT_NEAR(bound("allgather --ppn 4"), 2 * link_seconds + 4 * 1000 / link_rate, 1e-12);
  EXPECT_NEAR(bound("alltoall --ppn 3"), 2 * link_seconds + 3 * 3 * 1000 / link_rate, 1e-12);
  EXPECT_EQ(bound("alltoall --ppn 6"), 0);
}

TEST(Bench, AnExchangeIsBoundByTheLinksBetweenSwitches) {
  // On a ring of 12 a rank's blocks cross 36 links in all, and there are two one-way links for each rank.
  const auto row =
      rows_of("alltoall -n 12 -m 9600:9600 --set topology.kind=torus --set topology.shape=12").at(0);
  EXPECT_NEAR(row["bound_seconds"], 3 * link_seconds + 18 * 800 / link_rate, 1e-12);
  EXPECT_GT(row["seconds"], row["bound_seconds"]);
}

TEST(Bench, SkewIsEvenSeededAndTheSameInEveryMode) {
  const std::string arguments = "allreduce -n 4 -m 8 --skew 100us --repeat 200";
  const auto latest = [](const nlohmann::json& row) {
    return row["seconds"].get<double>() - row["after_last_seconds"].get<double>();
  };
  const nlohmann::json row = rows_of(arguments).at(0);
  // The largest of four even draws has the mean 4/5 and the median 0.5^(1/4).
  EXPECT_NEAR(latest(row), 80e-6, 4e-6);
  EXPECT_NEAR(row["median_seconds"], 85e-6, 5e-6);
  std::vector<double> samples = row["samples_seconds"];
  std::ranges::sort(samples);
  EXPECT_EQ(row["p99_seconds"], samples.at(197));
  EXPECT_NEAR(row["after_last_seconds"], rows_of("allreduce -n 4 -m 8").at(0)["seconds"], 50e-9);
  EXPECT_NEAR(latest(rows_of(arguments + " --collectives mpich").at(0)), latest(row), 1e-12);
  EXPECT_GT(std::abs(latest(rows_of(arguments + " --seed 2").at(0)) - latest(row)), 1e-9);
  EXPECT_THAT(type("weir bench " + arguments).out, HasSubstr("Median (us)  99th pct (us)  After last (us)"));
}

TEST(Bench, NoiseShowsInThe99thPercentileAndNotInTheMedian) {
  const std::string arguments =
      "allreduce -n 8 -m 8 --repeat 200 --set host.noise_length=25us --set host.noise=";
  const nlohmann::json quiet = rows_of(arguments + "0").at(0), noisy = rows_of(arguments + "0.02").at(0);
  EXPECT_NEAR(quiet["p99_seconds"], quiet["median_seconds"], 11e-9);
  EXPECT_NEAR(noisy["median_seconds"], quiet["median_seconds"], 11e-9);
  EXPECT_GT(noisy["p99_seconds"], 15e-6);
}

TEST(Bench, PingpongIsOneWay) {
  const auto one_way = [](const std::string& latency) {
    return rows_of("pingpong -n 3 -m 8 --set link.latency=" + latency).at(0)["seconds"].get<double>();
  };
  EXPECT_NEAR(one_way("1024ns") - one_way("512ns"), 2 * 512e-9, 5.12e-9);
}

TEST(Bench, TimesRepeatAndTheShortWarmUpPaysAllSetUp) {
  const std::string arguments = "allreduce -n 4 -m 64K:64K";
  const double usual = rows_of(arguments).at(0)["seconds"];
  EXPECT_EQ(rows_of(arguments).at(0)["seconds"], usual);
  EXPECT_NEAR(rows_of(arguments + " -x 2").at(0)["seconds"], usual, 5.12e-9);
  EXPECT_GT(rows_of(arguments + " -x 0").at(0)["seconds"], usual + 2e-6);
}

TEST(Bench, ASlowPlatformOutlastsTheQuietPeriod) {
  EXPECT_GT(rows_of("barrier -n 16 -i 1 --collectives mpich --set nic.latency=1ms --set host.overhead=1ms")
                .at(0)["seconds"],
            16e-3);
}

TEST(Bench, CommunicatorsAreComparedWithThemselvesAlone) {
  const auto apart = rows_of("allreduce -n 5 -m 64K:64K --communicators 2");
  ASSERT_EQ(apart.size(), 2);
  EXPECT_EQ(apart[1]["communicator"], 1);
  for (const auto& row : apart) EXPECT_NEAR(row["share_of_rate_alone"], 1, 0.05);
  // Two leaves with one uplink each, which both communicators must share.
  for (const auto& row : rows_of(
           "allreduce -n 6 -m 64K:64K --communicators 2 --platform tiny --set topology.oversubscription=3")) {
    EXPECT_LT(row["share_of_rate_alone"], 0.7);
  }
}

TEST(Bench, OnlyAnOffloadedCollectiveOverlapsASleep) {
  const std::string arguments = "allreduce -n 4 -m 128K:128K --overlap";
  const nlohmann::json offloaded = rows_of(arguments).at(0);
  EXPECT_NEAR(offloaded["sleep_seconds"], offloaded["seconds"], 1e-9);
  EXPECT_GT(offloaded["overlap"], 0.95);
  EXPECT_GT(offloaded["host_overhead_seconds"], offloaded["start_call_seconds"]);
  EXPECT_LT(rows_of(arguments + " --collectives mpich").at(0)["overlap"], 0.5);
}

TEST(Bench, TheTableIsOsuStyleAndOutKeepsTheJson) {
  const TemporaryFolder out;
  const Result result = type("weir bench allreduce -n 2 -m 16 --collectives switch --out " + out / "");
  EXPECT_THAT(result.out,
              testing::MatchesRegex("(#[^\n]*\n)+8 [ 0-9.]+ switch  tree\n16 [ 0-9.]+ switch  tree\n"));
  EXPECT_THAT(result.out, AllOf(HasSubstr("Simulated time"), HasSubstr("Latency (us)  Bound (us)")));
  EXPECT_EQ(nlohmann::json::parse(read_file(out / "bench.json"))["rows"].size(), 2);
  EXPECT_EQ(nlohmann::json::parse(read_file(out / "summary.json"))["compute_mode"], "none");
}

}  // namespace
}  // namespace weir::test
