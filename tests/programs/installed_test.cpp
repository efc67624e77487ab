// Programs as Debian and conda-forge ship them. scripts/outside fetches them.
#include <sstream>

#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ContainsRegex;

std::string outside(const std::string& origin) {
  const Result result = run({source("scripts/outside"), origin}, {.timeout = 1000s});
  if (result.status != 0) throw std::runtime_error(result.err);
  return result.out.substr(0, result.out.size() - 1);
}

// The library path stands in for the system's folder, where the packages would be.
Result run_debians(const std::string& ranks, const Arguments& command, const fs::path& folder) {
  Arguments arguments{"-n", ranks, "--compute", "none", "--collectives", "switch"};
  arguments.insert(arguments.end(), command.begin(), command.end());
  return weir_run(
      arguments,
      {.environment = {{"LD_LIBRARY_PATH", outside("debian") + "/lib"}}, .timeout = 1000s, .folder = folder});
}

int offloaded_calls(const Result& result) {
  int calls = 0;
  for (const auto& row : result.summary.at("collectives"))
    calls += row["path"] == "switch" ? row["calls"].get<int>() : 0;
  return calls;
}

TEST(NetPipe, FindsItsMessagesIntact) {
  const TemporaryFolder folder;
  const Result result = run_debians(
      "2", {outside("debian") + "/usr/bin/NPmpich2", "-i", "-n", "2", "-u", "70000"}, folder.path());
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, ContainsRegex("65537 bytes +2 times --> +Integrity check passed"));
}

TEST(NetPipe, MeasuresTheSimulatedLink) {
  const TemporaryFolder folder;
  const Result result = run_debians(
      "2", {outside("debian") + "/usr/bin/NPmpich2", "-n", "1", "-p", "0", "-l", "4194304", "-u", "4194304"},
      folder.path());
  ASSERT_EQ(result.status, 0) << result;
  double bytes = 0, mebibits_a_second = 0;
  std::istringstream(read_file(folder / "np.out")) >> bytes >> mebibits_a_second;
  EXPECT_THAT(mebibits_a_second * (1 << 20), AllOf(testing::Gt(90e9), testing::Lt(100e9)));
}

TEST(NetPipe, ForOpenMpiIsRefusedWithTheRemedy) {
  const TemporaryFolder folder;
  const std::string program = outside("debian") + "/usr/bin/NPopenmpi";
  for (const Arguments& command : {Arguments{program}, Arguments{"sh", "-c", "\"$0\"; true", program}}) {
    const Result result = run_debians("2", command, folder.path());
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err,
                AllOf(HasSubstr("linked to Open MPI"), HasSubstr("Rebuild it with Weir's mpicc")));
  }
}

// ScaLAPACK 2.2.1's real condition estimators branch on a variable that they never set, so the ranks may part
// ways and deadlock, on any MPI. Its pull request 122 mends that.
std::string without_condition_estimates(std::string input) {
  const std::size_t question = input.find("(T or F) Test Cond. Est.");
  if (question != std::string::npos) input.at(input.rfind('\n', question) + 1) = 'F';
  return input;
}

// Each driver checks its own residuals, on the four ranks that Debian's tests use, and sums up in one of
// three forms.
void expect_scalapack_to_pass(const std::string& driver) {
  const fs::path tests = outside("debian") + "/lib/scalapack/mpich-tests";
  const TemporaryFolder folder;
  const bool is_real = driver.starts_with("xs") || driver.starts_with("xd");
  for (const auto& entry : fs::directory_iterator(tests)) {
    if (entry.path().extension() != ".dat") continue;
    const std::string input = read_file(entry);
    folder.write(entry.path().filename(), is_real ? without_condition_estimates(input) : input);
  }
  const Result result = run_debians("4", {tests / driver}, folder.path());
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("[1-9][0-9]* tests completed and passed|Passed|PASSED")) << result;
  EXPECT_THAT(result.out, Not(ContainsRegex("[1-9][0-9]* tests completed and failed| FAILED"))) << result;
}

TEST(ScaLapack, FactorsByLu) { expect_scalapack_to_pass("xdlu"); }

class FullScaLapack : public testing::TestWithParam<std::string> {};

TEST_P(FullScaLapack, PassesInEachPrecision) {
  const bool is_real = testing::Value(GetParam(), testing::AnyOf("svd", "syevr", "hseqr"));
  const bool is_complex = testing::Value(GetParam(), testing::AnyOf("evc", "heevr"));
  for (const char precision : std::string(is_real ? "sd" : is_complex ? "cz" : "sdcz")) {
    const std::string driver = std::string("x") + precision + GetParam();
    // It fails the same 31 of its 136 cases on Debian's own MPICH.
    if (driver != "xssyevr") expect_scalapack_to_pass(driver);
  }
}

INSTANTIATE_TEST_SUITE_P(Debians, FullScaLapack,
                         testing::Values("lu", "dblu", "dtlu", "gblu", "llt", "pbllt", "ptllt", "inv", "qr",
                                         "brd", "hrd", "trd", "svd", "ls", "sep", "gsep", "nep", "evc",
                                         "syevr", "heevr", "hseqr"),
                         [](const auto& instance) { return instance.param; });

TEST(FullMpi4py, PassesItsOwnRingTestAndReducesInTheSwitch) {
  const std::string python = outside("conda") + "/bin/python";
  const Result ring =
      weir_run({"-n", "4", python, "-m", "mpi4py.bench", "ringtest", "-l", "20", "-n", "100000"});
  EXPECT_EQ(ring.status, 0) << ring;
  EXPECT_THAT(ring.out, HasSubstr("time for 20 loops"));

  const Result result = weir_run({"-n", "4", "--collectives", "switch", python, "-c", R"(
import numpy
from mpi4py import MPI
world = MPI.COMM_WORLD
sums = numpy.empty(5000)
world.Allreduce(numpy.arange(5000.0) * world.rank, sums)
names = world.gather(MPI.Get_processor_name())
if world.rank == 0: print(sums[-1], *names))"});
  EXPECT_EQ(result.out, "29994.0 host0 host1 host2 host3\n") << result;
  EXPECT_GT(offloaded_calls(result), 0);
}

// The velocities follow from the atoms' places, so the result does not depend on how ranks divide them.
constexpr const char* melt = R"in(
lattice fcc 0.8442
region box block 0 6 0 6 0 6
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.5 12345 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix 1 all nvt temp 1.5 1.5 0.5
run 100
print "result $(temp:%.8f) $(pe:%.8f) $(press:%.8f)"
)in";

TEST(FullLammps, MeltsACrystalAsItDoesAloneOnItsOwnMpich) {
  const TemporaryFolder folder;
  const Arguments lammps{outside("conda") + "/bin/lmp", "-log", "none", "-in", folder.write("melt", melt)};
  const Result alone =
      run(lammps, {.environment = {{"FI_PROVIDER", "tcp"}, {"FI_TCP_IFACE", "lo"}, {"UCX_TLS", "self"}}});
  const std::size_t start = alone.out.find("\nresult ");
  ASSERT_NE(start, std::string::npos) << alone;
  const std::string answer = alone.out.substr(start, alone.out.find('\n', start + 1) - start);

  for (const std::string mode : {"switch", "host"}) {
    Arguments arguments{"-n", "8", "--collectives", mode};
    arguments.insert(arguments.end(), lammps.begin(), lammps.end());
    const Result result = weir_run(arguments);
    EXPECT_THAT(result.out, AllOf(HasSubstr("on 8 procs"), HasSubstr(answer))) << result;
    EXPECT_EQ(offloaded_calls(result) > 100, mode == "switch");
  }
}

}  // namespace
}  // namespace weir::test
