#include "rtl-sim/traffic/files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/refusal.hpp"

namespace weir::traffic {
namespace {

using testing::HasSubstr;
using Messages = std::vector<std::pair<std::string, std::string>>;

Workload read(const std::string& text, Rank ranks = 0) {
  const test::TemporaryFolder folder;
  return read_workload(folder.write("file", text), ranks);
}

std::string flows_in(const std::string& text) {
  const Workload workload = read(text);
  std::string listed;
  for (const Flow& flow : std::get<Flows>(workload.parts.at(0))) {
    listed += fmt::format("{} {} {} {};", flow.source, flow.destination, flow.bytes, flow.start.count());
  }
  return listed;
}

void expect_refusals(const std::string& start, const Messages& messages, Rank ranks = 0) {
  for (const auto& each : messages) {
    EXPECT_THAT(test::refusal([&] { read(start + each.first, ranks); }), HasSubstr("/file" + each.second))
        << each.first;
  }
}

TEST(FlowFile, ReadsAlikeHoweverItIsSaved) {
  for (const char* text : {
           "0 1 4096 0\n7 2 0 1500ns\n",
           "\xEF\xBB\xBFweir-flows 1\r\n# two flows\r\n\r\n0\t1\t4KiB\t0s  # the first\r\n7\t2\t0\t1.5us",
           "weir-flows 1,,,\nsource,destination,bytes,start\n,,,\n0,1,4k,0.0,\n7, 2, 0 B, 1.5 US\n",
           "\"Src\";\"Dst\";\"Size\";\"Start (ns)\"\n\"0\";\"1\";\"4096\";\"0\"\n7;2;0;1.5us\n",
           "  0  1  4 KiB  0 ns\r  7  2  0  1.5 \u00b5s\r",
           "start (us) to from bytes\n0 1 0 4096\n1.5 2 7 0\n",
           ",source,destination,bytes,start_seconds,remark\n0,0,1,4096.0,0,first\n1,7,2,0,1.5e-6\n",
           "src\tdst\tjob\tsize\tstart_ns\tprio\n0\t1\t\t4096\t0\t3\n7\t2\tx\t0\t1500\t\n",
           "flow id\tsrc\tdst\tsize\tstart_ns\tprio\n9\t0\t1\t4096\t0\t3\n8\t7\t2\t0\t1500\t3\n",
           "src dst start_ns size class\n0 1 0 4096 M\n7 2 1500 0 s\n",
           "sep=;\r\nsrc;dst;size;start\r\n0;1;4096;0\r\n7;2;0;1.5us\r\n",
           "0\u00a01\u00a04\u00a0KiB 0\n7 2 0 1.5\u00a0us\n",
           "src dst size start\n0 1 4 KiB 0\n7 2 0 1.5 us\n",
           "name,src,dst,size,start\n\"a, b\",0,1,4096,0\n\"a; b\",7,2,0,1.5us\n",
       }) {
    EXPECT_EQ(flows_in(text), "0 1 4096 0;7 2 0 1500000;") << text;
  }
}

TEST(FlowFile, SetsTheRanksUnlessTheyAreGiven) {
  EXPECT_EQ(read("0 65535 8 0").ranks, 65536);
  EXPECT_EQ(read("5 1 8 0").ranks, 6);
  EXPECT_EQ(read("5 1 8 0", 9).ranks, 9);
  expect_refusals("", {{"0 1 8 0\n0 4 8 0", ":2: destination: there is no rank 4 with -n 4"}}, 4);
}

TEST(FlowFile, IsRefusedWithItsLineAndTheCause) {
  expect_refusals(
      "# a comment\r\n",
      {
          {"", ": has no flows"},
          {"source destination bytes start", ": has no flows"},
          {"weir-flows 2", ":2: this Weir reads only version 1"},
          {"weir-flowsheet 1", ":2: expected the version line"},
          {"My flows", ":2: this is no flow, and as a header it names no 'source' column"},
          {"src dst bytes", ":2: this is no flow, and as a header it names no 'start' column"},
          {"src from dst bytes start", ":2: two columns give the source"},
          {"0 1 8", ":2: expected 4 fields (source, destination, bytes, start), not 3"},
          {"0 1 8 0 0", ":2: expected 4 fields"},
          {"0 1 4,000", ":2: expected 4 fields"},
          {"id src dst size time\n0 1 8 0", ":3: expected 5 fields (as the header has), not 4"},
          {"src dst job size time prio\n0 1 4096 0 0", ":3: expected 6 fields (as the header has), not 5"},
          {"#N/A,1,8,0", ":2: the first field is a spreadsheet's error"},
          {"a 1 8 0", ":2: source: 'a' is not a whole number"},
          {"0,,8,0", ":2: destination: '' is not a whole number"},
          {"0,1,8,", ":2: start: '' is not a time"},
          {"src;dst;size;start_ns\n0;1;8;#N/A", ":3: start: '' is not a time"},
          {"0 -1 8 0", ":2: destination: '-1' is out of range; give 0 to 65535"},
          {"65536 1 8 0", ":2: source: '65536' is out of range"},
          {"0 1 8x 0", ":2: bytes: '8x' is not a size"},
          {"0 1 4.000 0", ":2: bytes: '4.000' could be thousands or decimals"},
          {"0 1 1TiB 0", ":2: bytes: '1TiB' is too long"},
          {"0 1 8 100", ":2: start: '100' has no unit"},
          {"0 1 8 -1us", ":2: start: '-1us' is out of range"},
          {"0 1 8 3601s", ":2: start: '3601s' is out of range; give 0ps to 3600s"},
          {std::string(5000, '1'), ":2: a line has at most 4096 bytes"},
          {std::string("0\0 ", 3), " is not plain text"},
      });
}

TEST(TrafficFile, ThatIsMissingOrTooLargeIsRefused) {
  const test::TemporaryFolder folder;
  const auto refusal = [](const std::string& path) { return test::refusal([&] { read_workload(path, 0); }); };
  EXPECT_THAT(refusal(folder / "absent"), HasSubstr("absent: No such file"));
  std::filesystem::resize_file(folder.write("large", ""), max_file_bytes + 1);
  EXPECT_THAT(refusal(folder / "large"), HasSubstr("larger than the limit of 1024 MiB"));
}

TEST(GoalFile, TakesCommentsOptionalPartsAndForwardReferences) {
  const Workload workload = read(
      "\xEF\xBB\xBF/* three\r\n ranks */ num_ranks 3 // one idle\r\n"
      "rank 2\r\n{\r\n"
      "  cpu irequires tag\r\n"
      "  tag:send 8 B to 0 tag 4294967295 cpu 3 nic 1\r\n"
      "  cpu: recv 9b from -1 /* anyone */ tag -1\r\n"
      "  calc 70 }\r\n"
      "rank 0 { recv 8b from 2 }");
  const auto& schedule = std::get<Schedule>(workload.parts.at(0));
  EXPECT_EQ(workload.ranks, 3);
  ASSERT_EQ(schedule.operations.size(), 4);
  EXPECT_THAT(schedule.describe(0), HasSubstr(":6: rank 2, tag: send 8b to 0 tag 4294967295"));
  EXPECT_THAT(schedule.describe(1), HasSubstr(":7: rank 2, cpu: recv 9b from -1 tag -1"));
  EXPECT_THAT(schedule.describe(2), HasSubstr(":8: rank 2, calc 70"));
  EXPECT_THAT(schedule.describe(3), HasSubstr(":9: rank 0, recv 8b from 2 tag 0"));
  EXPECT_EQ(schedule.operations[0].cpu, 3);
  const Schedule::Dependency& dependency = schedule.dependencies.at(schedule.operations[0].first_dependency);
  EXPECT_EQ(dependency.waiter, 1);
  EXPECT_TRUE(dependency.on_start);
}

TEST(GoalFile, IsRefusedWithItsLineAndTheCause) {
  expect_refusals("", {
                          {"rank 0 {}", ":1: expected 'num_ranks', not 'rank'"},
                          {"num_ranks 65537",
                           ":1: expected the number of ranks (a whole number, 1 to 65536), not '65537'"},
                          {"num_ranks 2", ": has no operations"},
                          {"num_ranks 2\ncalc 5", ":2: expected 'rank', not 'calc'"},
                          {"num_ranks 2\nrank 2 {}", ":2: expected a rank (a whole number, 0 to 1), not '2'"},
                          {"num_ranks 2\nrank 1\ncalc 5", ":3: expected '{', not 'calc'"},
                          {"\n/* num_ranks 2", ":2: this comment has no closing '*/'"},
                      });
  expect_refusals("", {{"num_ranks 5", ":1: the schedule has 5 ranks, more than -n 4"}}, 4);
  expect_refusals(
      "num_ranks 2\nrank 0 {\n",
      {
          {"calc 1\n", ":2: the block of rank 0 has no closing '}'"},
          {"rank 1 {", ":3: a block begins before that of rank 0 has its closing '}'"},
          {"}\nrank 0 {", ":4: rank 0 already has a block, at line 2"},
          {"5: calc 1", ":3: expected a label, send, recv, calc or '}', not '5'"},
          {"a calc 1", ":3: expected ':', 'requires' or 'irequires' after 'a', not 'calc'"},
          {"a: sleep 1", ":3: expected send, recv or calc, not 'sleep'"},
          {"a:\ncalc 1", ":3: expected send, recv or calc, not the end of the line"},
          {"a: calc 1\na: calc 2", ":4: the label 'a' is taken by line 3"},
          {"a: calc 1\na requires b\n}", ":4: rank 0 has no label 'b'"},
          {"a: calc 1\n}\nrank 1 {\nb: calc 1\nb requires a\n}", ":7: rank 1 has no label 'a'"},
          {"a requires", ":3: expected a label, not the end of the line"},
          {"calc 1.5", ":3: expected nanoseconds (a whole number, 0 to 3600000000000), not '1.5'"},
          {"calc 99999999999999999999", ":3: expected nanoseconds"},
          {"calc 1 calc 2", ":3: expected the end of the line, not 'calc'"},
          {"calc 1 cpu 256", ":3: expected a cpu (a whole number, 0 to 255)"},
          {"send 1099511627776b to 1", ":3: expected a size in bytes"},
          {"send 4KiB to 1", ":3: expected 'b', not 'KiB'"},
          {"send 8b from 1", ":3: expected 'to', not 'from'"},
          {"send 8b to -1", ":3: expected a rank (a whole number, 0 to 1), not '-1'"},
          {"send 8b to 1 tag -1", ":3: expected a tag (a whole number, 0 to 4294967295), not '-1'"},
          {"recv 8b from -2", ":3: expected a rank (a whole number, -1 to 1), not '-2'"},
          {"recv 8b from 1 nic x", ":3: expected a nic"},
          {"calc 1 /* a\nb", ":3: this comment has no closing '*/'"},
      });
}

}  // namespace
}  // namespace weir::traffic
