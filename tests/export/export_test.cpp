#include <fmt/format.h>

#include <set>
#include <sstream>

#include "cli/hw/yosys.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;

// An export, in a folder of its own outside the checkout.
class Export : public testing::Test {
 protected:
  Result in_folder(const std::string& line) const {
    return type(line, {.timeout = std::chrono::seconds(1150), .folder = folder.path()});
  }

  std::string succeed(const std::string& line) const {
    const Result result = in_folder(line);
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result.out;
  }

  void expect_failure(const std::string& line, const std::string& cause) const {
    const Result result = in_folder(line);
    EXPECT_NE(result.status, 0) << line;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause)) << line;
  }

  void replace(const std::string& file, const std::string& old_text, const std::string& new_text) const {
    std::string text = read_file(folder / file);
    ASSERT_NE(text.find(old_text), text.npos) << file << " has no " << old_text;
    folder.write(file, text.replace(text.find(old_text), old_text.size(), new_text));
  }

  void expect_passes(const std::string& targets, unsigned tests) const {
    EXPECT_EQ(succeed("make -C board " + targets + " >log && grep -c ^PASS log || { tail log; false; }"),
              fmt::format("{}\n", tests));
  }

  // MPICH's own messages hold addresses and padding, so the vectors are compared without their bits.
  void expect_alike(const std::string& one, const std::string& other) const {
    succeed(fmt::format("sed -i -E 's/ [0-9a-f]+$//' {0}/vectors/* {1}/vectors/* && diff -r {0} {1}", one,
                        other));
  }

  // mine.toml: `tiny` with one of Weir's operators and one of a user's own.
  void write_custom_switch() const {
    folder.write("mine.toml", "base = 'tiny'\ncustom_operators = ['exact_sum', 'larger']\n");
    folder.write("larger/larger.sv", R"(module larger #(localparam int unsigned Bits = 16, Latency = 1) (
        input logic clk_i, valid_i, input logic [Bits-1:0] left_i, right_i, output logic [Bits-1:0] result_o);
      always_ff @(posedge clk_i) if (valid_i) result_o <= left_i > right_i ? left_i : right_i;
    endmodule
)");
    folder.write("larger/lane.hpp", "using Short = unsigned short;");
    folder.write("larger/larger.cpp", R"(#include "lane.hpp"
    struct Twin {
      using Lane = Short;
      static Lane combine(Lane left, Lane right) { return left > right ? left : right; }
    };)");
  }

  static constexpr const char* vectors = "board/vectors/root.txt";
  TemporaryFolder folder;
};

using FullExport = Export;

TEST_F(Export, StandsAlone) {
  succeed("weir hw export tiny --out made && mv made 'a board' && make -C 'a board' lint");
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "a board")) {
    EXPECT_FALSE(entry.is_symlink()) << entry;
    if (!entry.is_regular_file()) continue;
    EXPECT_THAT(read_file(entry), AllOf(Not(HasSubstr(source())), Not(testing::ContainsRegex("@[A-Z_]+@"))))
        << entry;
  }
  EXPECT_THAT(read_file(folder / "a board/README.md"),
              AllOf(HasSubstr("MACs"), HasSubstr("A NIC"), HasSubstr("A kernel driver")));
  EXPECT_THAT(read_file(folder / "a board/registers.md"),
              AllOf(HasSubstr("| 0x30 | `store` | write |"), HasSubstr("| 7:6 | `port` |")));
}

TEST_F(Export, ReplacesNothingUnasked) {
  folder.write("mine/README.md", "mine");
  expect_failure("weir hw export tiny --out mine --overwrite", "is no earlier export");
  expect_failure("weir hw export tiny --out mine/README.md", "is no earlier export");
  expect_failure("weir hw export tiny --out mine/README.md/board", "cannot write in");
  EXPECT_EQ(read_file(folder / "mine/README.md"), "mine");

  succeed("weir hw export tiny");
  folder.write("weir-tiny/files.f", "edited");
  folder.write("weir-tiny/notes", "mine");
  expect_failure("weir hw export tiny", "add --overwrite");
  EXPECT_EQ(read_file(folder / "weir-tiny/files.f"), "edited");
  succeed("weir hw export tiny --overwrite");
  EXPECT_THAT(read_file(folder / "weir-tiny/files.f"), HasSubstr("weir_board.sv"));
  EXPECT_EQ(read_file(folder / "weir-tiny/notes"), "mine");
}

TEST_F(Export, HasTheSameEventsFromBothEngines) {
  succeed("weir hw export tiny --out board && weir hw export tiny --out other --set run.engine=rtl");
  expect_alike("board", "other");
  std::set<char> kinds;
  std::istringstream lines(read_file(folder / vectors));
  for (std::string line; std::getline(lines, line);) kinds.insert(line.at(line.find(' ') + 1));
  EXPECT_THAT(kinds, testing::IsSupersetOf({'S', 'W', 'I', 'O', 'C', 'R'}));
}

// The manager's rows, as the vectors hold them, are the reference.
TEST_F(Export, HasAHeaderThatMakesTheManagersRows) {
  folder.write("rows.c", R"(#include <stdio.h>
    #include "board/include/weir_switch.h"
    static void store(enum weir_table table, uint64_t row) {
      uint32_t words[64];
      weir_store(words, table, (1u << WEIR_PORTS) - 1, row);
      printf("0 S %u %x%08x%08x\n", words[WEIR_REG_STORE / 4], words[WEIR_REG_PORTS_LOW / 4],
             words[WEIR_REG_ROW_HIGH / 4], words[WEIR_REG_ROW_LOW / 4]);
    }
    int main(void) {
      store(WEIR_TABLE_ROUTE, weir_route_row(2, 2));
      store(WEIR_TABLE_ROUTE, weir_route_row(5, 3));
      store(WEIR_TABLE_TURN, weir_turn_row(0, 3, 0));
    })");
  succeed("weir hw export tiny --out board && gcc -std=c99 -Wall -Wextra -pedantic -Werror -o rows rows.c");
  EXPECT_EQ(succeed(fmt::format("./rows | grep -cxFf - {}", vectors)), "3\n");
}

TEST_F(Export, TakesItsCustomOperatorsAlong) {
  write_custom_switch();
  succeed("weir hw export mine.toml --out made && mv made board && rm -r larger && make -C board lint");
  EXPECT_THAT(read_file(folder / "board/include/weir_switch.h"),
              AllOf(HasSubstr("WEIR_OP_BIT_XOR,\n  WEIR_OP_CUSTOM_EXACT_SUM,\n  WEIR_OP_CUSTOM_LARGER,"),
                    HasSubstr("WEIR_CUSTOM_OPERATORS 2")));
  EXPECT_THAT(read_file(folder / "board/registers.md"), HasSubstr("13 `custom_larger`"));
  succeed("weir hw export board/switch.toml --out again");
  expect_alike("board", "again");
}

TEST_F(Export, UsesEveryPortOrNamesThoseThatItDoesNot) {
  EXPECT_THAT(succeed("weir hw export '{ base = \"tiny\", ports = 8, hosts = 8 }' --out board"),
              Not(HasSubstr("no packet")));
  EXPECT_EQ(succeed(fmt::format("awk '$2 == \"I\" {{ print $3 }}' {} | sort -u | xargs", vectors)),
            "0 1 2 3 4 5 6 7\n");
  EXPECT_THAT(succeed("weir hw export tiny --out few -n 2 -- cg 16"),
              HasSubstr("no packet on these ports: 2-3."));
  EXPECT_THAT(read_file(folder / "few/README.md"), HasSubstr("no packet on these ports: 2-3."));
}

TEST_F(Export, RecordsTheUsersOwnProgram) {
  succeed("weir hw export tiny --out board -n 8 --switch leaf1 --switch rank:0 -- cg 16");
  EXPECT_EQ(read_file(folder / "board/vectors.f"), "vectors/leaf0.txt\nvectors/leaf1.txt\n");
  expect_failure("weir hw export tiny -n 4", "-n needs a program");
  expect_failure("weir hw export tiny -n 4 --switch leaf9 -- cg", "there is no switch 'leaf9'");
  expect_failure("weir hw export tiny -n 2 -- false", "nothing was exported");
  expect_failure("weir hw export tiny -- true", "no packet crosses");
  EXPECT_FALSE(fs::exists(folder / "weir-tiny"));
}

TEST_F(FullExport, PassesAndNoticesAnyChangeToItsVectors) {
  succeed("weir hw export tiny --out board");
  expect_passes("", 4);
  for (int seed = 2; seed < 10; ++seed) expect_passes(fmt::format("test-board SEED={}", seed), 2);
  const auto expect_caught = [&](const std::string& edit, const std::string& cause) {
    succeed(fmt::format("awk '{}' {} >changed", edit, vectors));
    for (const char* target : {"test-core", "test-board"})
      expect_failure(fmt::format("make -C board {} VECTORS=../changed", target), cause);
  };
  // The last digit of a payload.
  const std::string flip = R"( && length($4) == 64 && ++n == 500 { sub(/.$/, $4 ~ /0$/ ? "1" : "0") } 1)";
  expect_caught(R"($2 == "O")" + flip, "FAIL ../changed:");
  expect_caught(R"($2 == "I")" + flip, "FAIL ../changed:");
  expect_caught("NR < 3000", "but 2998 can be read");
  succeed(fmt::format(R"(awk '$2 == "R" && !n++ {{ $3 = 3 - $3 }} 1' {} >changed)", vectors));
  expect_failure("make -C board test-core VECTORS=../changed", "sends no credit");
}

TEST_F(FullExport, NoticesABrokenAlu) {
  succeed("weir hw export tiny --out board");
  replace("board/rtl/alu/weir_alu.sv", "module weir_alu\n", "module sound_alu\n");
  succeed("cat '" + source("tests/switch/broken_alu.sv") + "' >>board/rtl/alu/weir_alu.sv");
  expect_failure("make -C board test-core", "sends the wrong flit");
  expect_failure("make -C board test-board", "does not send this packet");
}

TEST_F(FullExport, NoticesAnOutputThatIsNotHeld) {
  succeed("weir hw export tiny --out board");
  replace("board/rtl/weir_switch.sv", "hold_q <= tx_hold_i", "hold_q <= '0");
  expect_failure("make -C board test-board", "NeverOverflows");
}

TEST_F(FullExport, TestsCustomOperatorsInAShapeOfItsOwn) {
  write_custom_switch();
  succeed("weir hw export mine.toml --set switch.ports=3 --set switch.flit_bits=512 --out board");
  expect_passes("lint test", 4);
  replace("board/rtl/operators/larger/larger.sv", "left_i > right_i", "$signed(left_i) > $signed(right_i)");
  expect_failure("make -C board test-core", "sends the wrong flit");
}

TEST_F(FullExport, PassesAsANetlist) {
  succeed("weir hw export tiny --out board");
  expect_passes(fmt::format("netlist YOSYS='{}'", area::Yosys().program()), 4);
}

TEST_F(FullExport, PassesAsTheStandardSwitch) {
  succeed("weir hw export --out board");
  expect_passes("", 4);
}

}  // namespace
}  // namespace weir::test
