// libfabric's own tests, on Debian's libfabric and on conda-forge's.
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include <iterator>
#include <sstream>

#include "tests/provider/outside.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

std::string free_port() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), length), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &length);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

enum class Library : std::uint8_t { debian, conda_forge };

// A line is a program and its arguments. `-E` marks one that has a socket of its own, and gets a free port.
Result fabtest(const std::string& line, Library library, Arguments options = {"-n", "2"}) {
  std::istringstream words(line);
  Arguments command{std::istream_iterator<std::string>(words), {}};
  const bool is_multinode = line.starts_with("multinode");
  Setup setup;
  if (const auto mark = std::ranges::find(command, "-E"); mark != command.end() || is_multinode) {
    setup.environment["FT_PORT"] = free_port();
    if (!is_multinode) *mark += "=" + setup.environment["FT_PORT"];
  }
  command[0] = outside("fabtests") + "/bin/fi_" + command[0];
  command.insert(command.begin() + 1, {"-p", "weir"});
  if (options[1] != "1") command.insert(command.end(), {"-s", "127.0.0.1"});

  if (library == Library::conda_forge) {
    options.insert(options.end(),
                   {"env", "LD_PRELOAD=libweir-driver.so:" + outside("mpich") + "/lib/libfabric.so.1"});
  }
  options.insert(options.begin(), {"--compute", "none", "--set", "run.pass_over_after=20ms"});
  options.push_back(source("tests/provider/fabtest-rank"));
  options.insert(options.end(), command.begin(), command.end());
  Result result = weir_run(options, setup);
  EXPECT_THAT(result.err, testing::Not(HasSubstr("cannot be preloaded")));
  return result;
}

void expect_pass(const Arguments& lines, Library library, const Arguments& options = {"-n", "2"}) {
  for (const std::string& line : lines) {
    const Result result = fabtest(line, library, options);
    EXPECT_EQ(result.status, 0) << line << '\n' << result;
    // A unit test passes even if it skips all its cases.
    if (result.out.find("Summary:") != std::string::npos) {
      EXPECT_THAT(result.out, HasSubstr("PASS")) << line;
    }
  }
}

// It prints "passed" also for what the provider refuses.
void expect_every_collective(Library library, const std::string& ranks) {
  const Result result = fabtest("multinode_coll -n " + ranks, library, {"-n", ranks});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out + result.err, HasSubstr("Running Test: broadcast_test"));
  EXPECT_THAT(result.out + result.err, testing::Not(HasSubstr("skipped")));
  Arguments in_switches;
  for (const nlohmann::json& row : result.summary.at("collectives")) in_switches.push_back(row.at("name"));
  EXPECT_THAT(in_switches,
              testing::UnorderedElementsAre("barrier", "allreduce", "allgather", "scatter", "bcast"));
}

TEST(Fabtests, AFewOfEachKindPass) {
  expect_pass(
      {"rdm_tagged_peek", "rdm_rma_event", "rma_bw -e rdm -o read -I 5 -S 20000 -v", "multi_ep -e rdm -v -E"},
      Library::debian);
}

TEST(Fabtests, NoCollectiveIsSkipped) { expect_every_collective(Library::debian, "3"); }

class FullFabtests : public testing::TestWithParam<Library> {};

TEST_P(FullFabtests, UnitTestsPass) {
  expect_pass({"getinfo_test -s 127.0.0.1 127.0.0.1", "dom_test -n 2", "eq_test", "cq_test", "mr_test",
               "cntr_test", "loopback"},
              GetParam(), {"-n", "1"});
}

TEST_P(FullFabtests, FunctionalTestsPass) {
  expect_pass({"av_xfer -e rdm -E",
               "cq_data -e rdm -o senddata",
               "cq_data -e rdm -o writedata",
               "poll -t queue",
               "poll -t counter",
               "rdm",
               "rdm -U",
               "rdm_rma_event",
               "rdm_tagged_peek",
               "multi_mr -e rdm -V",
               "multi_ep -e rdm -v -E",
               "rdm_multi_domain -V",
               "recv_cancel -e rdm -V",
               "unexpected_msg -e rdm -I 10 -E",
               "inject_test -A inject -v",
               "inject_test -N -A inject -v",
               "inject_test -A inj_complete -v",
               "inject_test -N -A inj_complete -v",
               "bw -e rdm -v -T 1 -I 8 -W 4",
               "bw -e rdm -v -T 1 -U -I 8 -W 4",
               "rdm_multi_client -C 10 -I 5",
               "rdm_multi_client -C 10 -I 5 -U",
               "multi_recv -e rdm -I 5 -E",
               "resmgmt_test -e rdm",
               "unmap_mem -e rdm -I 2 -E",
               "shared_ctx --no-tx-shared-ctx --no-rx-shared-ctx"},
              GetParam());
}

TEST_P(FullFabtests, BenchmarksPass) {
  for (const std::string program :
       {"rma_bw -e rdm -o write -W 4", "rma_bw -e rdm -o read -W 4", "rma_bw -e rdm -o writedata -W 4",
        "rdm_pingpong", "rdm_tagged_pingpong", "rdm_tagged_bw -W 4"})
    expect_pass({program + " -I 5 -w 1 -v", program + " -I 5 -w 1 -U"}, GetParam());
  expect_pass({"rdm_cntr_pingpong -I 5 -w 1", "rdm_pingpong -I 5 -w 1 -c sread"}, GetParam());
}

TEST_P(FullFabtests, RmaPassesWithinAHost) {
  expect_pass({"rma_bw -e rdm -o writedata -I 5 -w 1 -W 4 -v", "rma_bw -e rdm -o read -I 5 -w 1 -W 4 -v",
               "rdm_rma_event", "multi_mr -e rdm -V"},
              GetParam(), {"-n", "2", "--ppn", "2"});
}

TEST_P(FullFabtests, MultinodeTestsPass) {
  expect_pass({"multinode -n 4 -C msg -I 5", "multinode -n 4 -C rma -I 5"}, GetParam(), {"-n", "4"});
  expect_every_collective(GetParam(), "5");
}

// The manual page lists these.
TEST_P(FullFabtests, TheRestAreToldThatNothingMeetsTheirHints) {
  for (const char* line :
       {"rdm_atomic", "rdm_rma_trigger -E", "rdm_deferred_wq", "scalable_ep", "shared_ctx"})
    EXPECT_THAT(fabtest(line, GetParam()).err, testing::ContainsRegex("fi_getinfo.*No data available"))
        << line;
}

INSTANTIATE_TEST_SUITE_P(Full, FullFabtests, testing::Values(Library::debian, Library::conda_forge),
                         [](const auto& each) {
                           return each.param == Library::debian ? "Libfabric1" : "Libfabric2";
                         });

}  // namespace
}  // namespace weir::test
