// The provider as its users meet it: listed by fi_info, and under `weir run` on the Verilated switch.
#include <gmock/gmock.h>

#include "tests/support/command.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

Result expect_passes(const std::string& scenario, int ranks, Arguments options = {},
                     const Arguments& more = {}) {
  const std::string count = std::to_string(ranks);
  options.insert(options.end(),
                 {"--compute", "none", "-n", count, test_bin("provider_ranks"), scenario, count});
  options.insert(options.end(), more.begin(), more.end());
  Result result = weir_run(options);
  std::string every_rank;
  for (int rank = 0; rank < ranks; ++rank) every_rank += "passed\n";
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, every_rank) << result;
  return result;
}

TEST(ProviderAlone, FiInfoListsIt) {
  const Result result = run({"fi_info", "-p", "weir"}, {.environment = {{"FI_PROVIDER_PATH", lib()}}});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("provider: weir\n"));
  EXPECT_THAT(result.out, HasSubstr("FI_EP_RDM"));
}

TEST(ProviderAlone, AnEndpointFailsAndTheLogSaysWhy) {
  const Result result = run({test_bin("provider_ranks"), "messages", "1"},
                            {.environment = {{"FI_PROVIDER_PATH", lib()}, {"FI_LOG_LEVEL", "warn"}}});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("fi_endpoint: No such device"));
  EXPECT_THAT(result.err, HasSubstr("start it with `weir run`"));
}

TEST(ProviderInARun, FiInfoListsItWithNoSettings) {
  const Result result = weir_run({"-n", "1", "fi_info", "-p", "weir"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("provider: weir\n"));
}

TEST(ProviderInARun, Messages) { expect_passes("messages", 5); }
TEST(ProviderInARun, MessagesInAPollingLoop) { expect_passes("messages", 3, {}, {"poll"}); }
TEST(ProviderInARun, AFullSendQueueDrains) { expect_passes("flood", 2, {"--set", "switch.cycle=50ns"}); }
TEST(ProviderInARun, ATimeoutIsSimulatedTime) { expect_passes("timeout", 2); }

TEST(ProviderInARun, RmaNeedsNoCallByItsTarget) { expect_passes("rma", 4); }
TEST(ProviderInARun, RmaWithinAndBetweenHosts) { expect_passes("rma", 4, {"--ppn", "2"}); }

TEST(ProviderInARun, TheExampleFindsPiInTheSwitches) {
  const Result result = weir_run({"-n", "5", bin("fi_collective")});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("pi is 3.1415926536; an allreduce on 5 ranks"));
  EXPECT_EQ(result.summary.at("collectives").size(), 2);
}

TEST(ProviderInARun, EightCollectives) { expect_passes("collectives", 5); }
TEST(ProviderInARun, EightCollectivesOnATreeOfSmallSwitches) {
  expect_passes("collectives", 7, {"--platform", "tiny"});
}
TEST(ProviderInARun, EightCollectivesOfOneMember) { expect_passes("collectives", 1); }
TEST(ProviderInARun, CollectivesInAPollingLoop) { expect_passes("collectives", 3, {}, {"poll"}); }

TEST(ProviderInARun, UnevenCollectivesAreRightAndInTheSummary) {
  const nlohmann::json rows = expect_passes("uneven", 5).summary.at("collectives");
  ASSERT_EQ(rows.size(), 2) << rows;
  for (const nlohmann::json& row : rows) {
    EXPECT_THAT(row.at("name").get<std::string>(), testing::AnyOf("allgather", "reduce_scatter"));
    EXPECT_EQ(row.at("path"), "switch");
    EXPECT_EQ(row.at("calls"), 8);
    EXPECT_EQ(row.at("bytes"), 2 * (2 + 1 + 0 + 3 + 2) * (1 + 50 + 1111) * 4);
    EXPECT_GT(row.at("seconds"), 0);
  }
}

TEST(ProviderInARun, EveryOperatorAndDatatype) { expect_passes("arithmetic", 4, {"--platform", "full"}); }
TEST(ProviderInARun, AMismatchBreaksOnlyItsGroup) { expect_passes("mismatch", 4); }
TEST(ProviderInARun, AFullTableRefusesAllMembersAlike) {
  expect_passes("refusal", 4, {"--set", "switch.groups=1"});
}

}  // namespace
}  // namespace weir::test
