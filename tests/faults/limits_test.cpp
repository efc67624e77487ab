// What is too large is refused before any rank starts, and what is within the limits works.
#include <unistd.h>

#include "cli/launch/resources.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

void expect_refusal(const std::string& line, const std::string& text, const Setup& setup = {}) {
  const Result result = type(line + " echo started", setup);
  EXPECT_EQ(result.status, 2) << line << '\n' << result;
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr(text)) << line;
}

TEST(Limits, OnRanksAndHostsAreNamed) {
  expect_refusal("weir run -n 4097", "1 to 4096");
  expect_refusal("weir run -n 512 --ppn 257", "1 to 256");
  expect_refusal("weir run --set topology.kind=torus --set topology.shape=64x64x64",
                 "more than the 65536 hosts");
}

TEST(Limits, OnFilesAreNamedBeforeTheFileIsRead) {
  const TemporaryFolder folder;
  std::filesystem::resize_file(folder.write("huge", ""), 64ULL << 30);
  for (const std::string option :
       {"--platform ./", "--placement ./", "--set topology.kind=graph --set topology.file="})
    expect_refusal("weir run " + option + "huge", " MiB", {.timeout = 20s, .folder = folder.path()});
  for (const std::string command : {"run --background huge true", "traffic huge",
                                    "traffic -n 2 --pattern poisson --load 0.5 --sizes huge"}) {
    const Result result = type("weir " + command, {.timeout = 20s, .folder = folder.path()});
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, HasSubstr("huge is larger than the limit of "));
  }
}

TEST(Limits, OfTheShellAreNamed) {
  expect_refusal("ulimit -n 100; weir run -n 64",
                 "64 ranks need 144 open files, but the limit (ulimit -Hn) is 100");
  expect_refusal("ulimit -f 2048; weir run -n 64", "ulimit -f");
  expect_refusal("ulimit -v 200000; weir run -n 1024", "ulimit -v");
}

// Root is exempt. Only the real user counts, so the effective one can stay, and still read the build.
TEST(Limits, OnProcessesAreNamed) {
  const std::string as_a_user = getuid() == 0 ? "setpriv --ruid 65534 " : "";
  const Result result = type(as_a_user + "prlimit --nproc=20 '" + bin("weir") + "' run -n 64 echo started");
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("64 ranks need 67 processes, but the limit (ulimit -u) is 20"));
}

TEST(Limits, OnMemoryAreNamed) {
  const double limit = launch::memory_limit();
  launch::require_memory(limit, "this", "");
  const auto too_many = static_cast<Rank>(limit / launch::rank_bytes) + 1;
  EXPECT_THAT([&] { launch::require_room(too_many, 0, 0); },
              testing::ThrowsMessage<std::invalid_argument>(HasSubstr("of memory, and this machine has")));
}

TEST(Limits, OnTheMemoryOfANetworkAreNamed) {
  const Result result =
      type("ulimit -v 150000; weir traffic -n 16384 --pattern allreduce --set switch.ports=64");
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("(ulimit -v)"));
}

TEST(Limits, OfMpiexecAreNamed) { expect_refusal("mpiexec -n 2 true : -n 2", "':' is not supported"); }

TEST(Limits, OfAWrapperThatClosesFilesAreNamed) {
  const Result result =
      weir_run({"-n", "2", "bash", "-c", R"(exec {PMI_FD}>&- "$0" work 1)", test_bin("victim")});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("close_fds=False"));
}

TEST(FullLimits, ABroadcastAbove2GiBArrivesWhole) {
  for (const std::string path : {"switch", "host"}) {
    const Result result = weir_run(
        {"-n", "2", "--compute", "none", "--collectives", path, test_bin("victim"), "broadcast", "2049"},
        {.timeout = 500s});
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.summary["collectives"][0]["path"], path);
    EXPECT_EQ(result.summary["collectives"][0]["bytes"], 2049ULL << 20);
  }
}

}  // namespace
}  // namespace weir::test
