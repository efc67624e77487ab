// Which MPI a program gets, whatever it was linked to.
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

// Its folder has a libmpi.so.12 that is no MPI, and `sum`, which looks there first.
class Loading : public testing::Test {
 protected:
  Loading() {
    folder_.write("decoy.c", R"(
      int puts(const char*);
      int MPI_Init(void) { return puts("decoy") < 0; }
      int MPI_Comm_rank(int comm, int* rank) { return *rank = 1; }
      int MPI_Reduce(void) { return 0; }
      int MPI_Finalize(void) { return 0; })");
    build("gcc -shared -fPIC decoy.c -Wl,-soname,libmpi.so.12 -o libmpi.so.12");
    build(compile_sum + " libmpi.so.12 -o sum");
  }

  [[nodiscard]] Result in_folder(const std::string& line) const {
    return type(line, {.folder = folder_.path()});
  }
  void build(const std::string& line) const {
    const Result result = in_folder(line);
    ASSERT_EQ(result.status, 0) << result;
  }

  const std::string compile_sum = "gcc -Wl,--disable-new-dtags,-rpath,'$ORIGIN' -I'" + lib("../include") +
                                  "' '" + source("tests/mpi/programs/sum.c") + "'";
  TemporaryFolder folder_;
};

TEST_F(Loading, NeitherAnRpathNorAWrappersLibraryPathBypassesWeirsMpi) {
  EXPECT_EQ(in_folder("./sum").out, "decoy\n");
  EXPECT_EQ(in_folder("weir run -n 4 ./sum").out, "sum 6\n");
  EXPECT_EQ(in_folder("weir run -n 4 env LD_LIBRARY_PATH=. ./sum").out, "sum 6\n");
}

TEST_F(Loading, AProgramMayKeepItsOwnMpi) {
  const Result result = in_folder("weir run -n 2 --mpi own ./sum");
  EXPECT_EQ(result.out, "decoy\ndecoy\n");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("no rank attached"), HasSubstr("provider `weir`")));
  EXPECT_EQ(in_folder("LD_LIBRARY_PATH= weir run --mpi own sh -c 'ls \"$LD_LIBRARY_PATH\"; date -u +%Y'").out,
            "libweir-driver.so\nlibweir-pmix.so\n2025\n");
}

TEST_F(Loading, AProfilingLibraryStillComesFirst) {
  folder_.write("tool.c", R"(
    int puts(const char*), PMPI_Finalize(void);
    int MPI_Finalize(void) { return puts("tool") < 0 || PMPI_Finalize(); })");
  build("gcc -shared -fPIC tool.c -o libtool.so && " + compile_sum +
        " -L. -ltool libmpi.so.12 -Wl,--allow-shlib-undefined -o traced");
  EXPECT_EQ(in_folder("weir run ./traced").out, "sum 0\ntool\n");
}

TEST_F(Loading, SeveralRanksThatNeverAttachAreRefused) {
  build(compile_sum + " decoy.c -static -o static");
  const Result result = in_folder("weir run -n 2 ./static");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("no rank attached"), HasSubstr("Link the program dynamically")));
  EXPECT_EQ(in_folder("weir run -n 2 --mpi none ./static").status, 0);

  const Result alone = in_folder("weir run ./static");
  EXPECT_EQ(alone.status, 0);
  EXPECT_THAT(alone.err, HasSubstr("no rank attached"));
}

TEST(AShell, LoadsNoMpi) {
  const Result result = weir_run({"sh", "-c", "cat /proc/$$/maps"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("libweir-driver.so"), Not(HasSubstr("libmpi"))));
}

}  // namespace
}  // namespace weir::test
