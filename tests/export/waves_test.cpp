#include <fmt/format.h>

#include <set>
#include <sstream>

#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

TEST(Waves, RefusesWhatItCannotTraceBeforeTheRun) {
  const TemporaryFolder folder;
  folder.write("leaf1.fst", "mine");
  const std::map<std::string, std::string> refusals{
      {"run -n 64 --waves leaf9 cg",
       "no switch 'leaf9'; this network has leaf0 to leaf7, spine0 to spine3, and rank:N"},
      {"bench barrier -n 9 --set topology.kind=torus --waves leaf0", "has node0 to node8"},
      {"traffic -n 4 --pattern incast --waves rank:4", "rank:4: '4' is out of range"},
      {"run --waves leaf0 --window 10us cg", "is not two simulated times, as in 10us:12us"},
      {"run --waves leaf0 --window 10:12us cg", "'10' has no unit"},
      {"run --waves leaf0 --window 2us:1us cg", "does not end after it starts"},
      {"run --window 1us:2us cg", "--window needs --waves"},
      {"run --set switch.ports=128 --waves leaf0 cg", "this switch has no RTL"},
      {"run -n 64 --waves rank:8 cg", "'leaf1.fst' exists"},
  };
  for (const auto& [line, cause] : refusals) {
    const Result result = type("weir " + line, {.folder = folder.path()});
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, HasSubstr(cause)) << line;
  }
  EXPECT_EQ(read_file(folder / "leaf1.fst"), "mine");
}

// In picoseconds, and the port.
using Departures = std::set<std::pair<std::int64_t, unsigned>>;

struct Trace {
  std::int64_t first = -1, last = -1;
  Departures flits;
};

// A port sends a flit where the clock rises and its bit of tx_valid_o is set.
Trace read_vcd(const std::string& text) {
  Trace trace;
  std::string clock_code, valid_code, valid;
  bool has_risen = false;
  const auto end_instant = [&] {
    for (std::size_t bit = 0; has_risen && bit < valid.size(); ++bit) {
      if (valid[valid.size() - 1 - bit] == '1') trace.flits.emplace(trace.last, bit);
    }
    has_risen = false;
  };
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string first, second, size, code, name;
    std::istringstream(line) >> first >> second >> size >> code >> name;
    if (name == "clk_i" && clock_code.empty()) clock_code = code;
    if (name == "tx_valid_o" && valid_code.empty()) valid_code = code;
    if (first.starts_with('b') && second == valid_code) valid = first.substr(1);
    if (first == "1" + clock_code) has_risen = true;
    if (!first.starts_with('#')) continue;
    end_instant();
    trace.last = std::stoll(first.substr(1));
    if (trace.first < 0) trace.first = trace.last;
  }
  end_instant();
  return trace;
}

// Of the packets that the log shows leaving leaf1 within the window.
Departures flits_in_log(const std::string& log, std::int64_t from, std::int64_t to) {
  constexpr std::int64_t cycle = 5120;
  Departures flits;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    double nanoseconds = 0;
    std::string source;
    std::istringstream(line) >> nanoseconds >> source;
    if (!source.starts_with("leaf1:")) continue;
    const int length = std::stoi(line.substr(line.rfind(' ', line.find(" payload flit") - 1)));
    for (int flit = 0; flit <= length; ++flit) {
      const std::int64_t time = std::llround(nanoseconds * 1000) + flit * cycle;
      if (time >= from && time < to) flits.emplace(time, std::stoi(source.substr(6)));
    }
  }
  return flits;
}

class FullWaves : public testing::Test {
 protected:
  Result in_folder(const std::string& line) const {
    Result result = type(line, {.timeout = std::chrono::seconds(1000), .folder = folder.path()});
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result;
  }

  const std::string tiny = " -n 8 --set switch.configuration=tiny ";
  TemporaryFolder folder;
};

TEST_F(FullWaves, ShowEachFlitOfThePacketLogAndChangeNothing) {
  const std::string run = "weir run --compute none" + tiny;
  const std::string plain = in_folder(run + "--packet-log log cg 16").out;
  constexpr std::int64_t from = 25'600'000, to = 76'800'000;
  const Departures expected = flits_in_log(read_file(folder / "log"), from, to);
  ASSERT_GT(expected.size(), 100);

  for (const char* engine : {"fast", "rtl", "check"}) {
    const std::string options =
        fmt::format("--engine {0} --out {0} --waves leaf1 --window 25.6us:76.8us", engine);
    EXPECT_EQ(in_folder(run + options + " cg 16").out, plain);
    const Trace trace = read_vcd(in_folder(fmt::format("fst2vcd {}/leaf1.fst", engine)).out);
    EXPECT_EQ(trace.flits, expected) << engine;
    EXPECT_EQ(trace.first, from);
    EXPECT_EQ(trace.last, to - 2560);
  }
}

TEST_F(FullWaves, ComeFromBenchAndTraffic) {
  in_folder("weir bench allreduce -m 8:4K -i 2 --waves rank:0" + tiny);
  EXPECT_GT(read_vcd(in_folder("fst2vcd leaf0.fst").out).flits.size(), 100);
  in_folder(
      "weir traffic --pattern incast --size 16K --set congestion.scheme=dcqcn --waves leaf0 --overwrite" +
      tiny);
  EXPECT_GT(read_vcd(in_folder("fst2vcd leaf0.fst").out).flits.size(), 1000);
}

TEST_F(FullWaves, LeaveNoFileIfTheRunEndsBeforeTheWindow) {
  EXPECT_THAT(in_folder("weir bench barrier --waves leaf0 --window 5s:" + tiny).err,
              HasSubstr("no waves: the run ended at"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace weir::test
