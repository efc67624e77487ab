// Building programs against Weir's MPI, and building that.
#include <filesystem>

#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

void succeed(const Arguments& command) {
  const Result result = run(command);
  ASSERT_EQ(result.status, 0) << result;
}

void expect_sum(const std::string& program) {
  const Result result = weir_run({"-n", "4", program});
  EXPECT_EQ(result.out, "sum 6\n") << result;
  EXPECT_THAT(paths_of(result), testing::ElementsAre(testing::Key("switch")));
}

void expect_remedy(const std::string& program) {
  const Result result = run({program});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("weir run -n")) << result;
}

TEST(Wrappers, BuildProgramsThatNeedWeirRun) {
  const TemporaryFolder folder;
  for (const std::string wrapper : {"mpicc", "mpicxx", "mpifort"}) {
    succeed({bin(wrapper),
             source(wrapper == "mpifort" ? "tests/mpi/programs/sum.f90" : "tests/mpi/programs/sum.c"), "-o",
             folder / wrapper});
    expect_sum(folder / wrapper);
    expect_remedy(folder / wrapper);
  }
}

TEST(Wrappers, ServeFindMpiFromAPathWithASpace) {
  const TemporaryFolder folder;
  const fs::path home = folder / "my build";
  fs::create_directories(home / "bin");
  for (const char* name : {"mpicc", "mpicxx", "mpif90"}) fs::copy(bin(name), home / "bin");
  fs::create_symlink(bin("mpiexec"), home / "bin/mpiexec");
  fs::copy(lib("../include"), home / "include");
  fs::create_directory(home / "lib");
  for (const char* name : {"libmpi.so", "libmpi.so.12", "libmpifort.so"}) fs::copy(lib(name), home / "lib");
  succeed({"cmake", "-S", source("tests/mpi/programs"), "-B", folder / "out", "-DMPI_HOME=" + home.string()});
  EXPECT_THAT(read_file(folder / "out/CMakeCache.txt"),
              HasSubstr("MPI_mpi_LIBRARY:FILEPATH=" + home.string()));
  succeed({"cmake", "--build", folder / "out"});
  expect_sum(folder / "out/sum_c");
  expect_sum(folder / "out/sum_fortran");
}

TEST(Library, LoadsLateAtNoCostAndInSilence) {
  const TemporaryFolder folder;
  succeed({"gcc", source("tests/mpi/programs/loads_mpi.c"), "-o", folder / "program"});
  const Result result = weir_run({"-n", "1", "--compute", "none", folder / "program"});
  EXPECT_EQ(result.out, "0.000000\n") << result;
  EXPECT_THAT(result.err, testing::StartsWith("weir: "));
}

// With a cache of its own, and an archive, so that it asks no mirror.
Result build_mpich(const TemporaryFolder& folder, const std::string& archive) {
  return run({source("mpich-netmod/build-mpich"), folder / "out"},
             {.environment = {{"WEIR_CACHE", folder / "a cache"}, {"WEIR_MPICH_ARCHIVE", archive}}});
}

TEST(BuildScript, RefusesAnArchiveThatIsMissingOrWrong) {
  const TemporaryFolder folder;
  EXPECT_THAT(build_mpich(folder, folder / "none.tar.gz").err, HasSubstr("none.tar.gz, which is not a file"));
  const Result result = build_mpich(folder, folder.write("other.tar.gz", "something else"));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("other.tar.gz is not MPICH 4.2.1"));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "a cache")) {
    EXPECT_FALSE(entry.is_directory()) << entry;
  }
}

}  // namespace
}  // namespace weir::test
