// Has Spin search every state of window_protocol.pml.
#include <gmock/gmock.h>

#include "tests/support/command.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Returns the verifier's report.
std::string verify(const Arguments& macros) {
  const TemporaryFolder folder;
  Arguments spin{"spin"};
  for (const std::string& macro : macros) spin.push_back("-D" + macro);
  spin.insert(spin.end(),
              {"-a", folder.write("model.pml", read_file(source("tests/manager/window_protocol.pml")))});
  Result result;
  for (const Arguments& command :
       {spin, Arguments{"cc", "-O1", "-w", "-DSAFETY", "-DCOLLAPSE", "-DMEMLIM=2048", "-o", "pan", "pan.c"},
        Arguments{"./pan", "-n"}}) {
    result = run(command, {.folder = folder.path()});
    EXPECT_EQ(result.status, 0) << command.front() << result;
  }
  return result.out;
}

void expect_proof(const Arguments& macros) {
  const std::string report = verify(macros);
  EXPECT_THAT(report, HasSubstr("errors: 0"));
  EXPECT_THAT(report, Not(HasSubstr("Search not completed")));
  EXPECT_THAT(report, Not(HasSubstr("too small")));
}

void expect_violation(const std::string& macro, const std::string& property) {
  EXPECT_THAT(verify({macro}), HasSubstr("assertion violated " + property));
}

TEST(WindowProtocol, HoldsForTwoMembers) { expect_proof({}); }
TEST(WindowProtocol, HoldsForThreeMembers) { expect_proof({"MEMBERS=3", "CALLS=1"}); }
TEST(FullWindowProtocol, HoldsForThreeMembersAndTwoCalls) { expect_proof({"MEMBERS=3", "CALLS=2"}); }
TEST(FullWindowProtocol, HoldsWhenARefusalCoversLaterCalls) {
  expect_proof({"OTHER_CALLS=2", "RETRY_CALLS=2"});
}

TEST(WindowProtocol, LetsAGroupLoseTheWindowAndWinItBack) {
  expect_violation("PROBE_TAKE_BACK", "nothing_is_taken_back");
}

TEST(WindowProtocol, BreaksWithOneCreditTooMany) { expect_violation("BUG_SPARE_CREDIT", "slot_is_free"); }
TEST(WindowProtocol, BreaksIfARunningGroupGivesWay) {
  expect_violation("BUG_TAKES_FROM_RUNNING", "slot_is_free");
}
TEST(WindowProtocol, BreaksIfARecalledMemberGoesOn) {
  expect_violation("BUG_IGNORES_RECALL", "slot_is_free");
}
TEST(WindowProtocol, BreaksIfARefusalIsForgotten) {
  expect_violation("BUG_FORGETS_REFUSAL", "members_agree");
}

}  // namespace
}  // namespace weir::test
