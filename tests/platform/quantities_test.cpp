#include "rtl-sim/platform/quantities.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/refusal.hpp"

namespace weir {
namespace {

using namespace std::chrono_literals;
using test::refusal;
using testing::HasSubstr;

Picoseconds time_of(std::string_view text) { return parse_time(text, 0s, 1h); }
double bandwidth_of(std::string_view text) { return parse_bandwidth(text, 1, 1e14); }

TEST(Quantities, TimesReadAsPeopleWriteThem) {
  for (const char* text : {"2us", "2 us", " 2US ", "2\u00b5s", "2 \u03bcs", "2\u00a0us", "2000ns", "0.002 Ms",
                           "2e-6s", "+2 usec", "2000000ps"}) {
    EXPECT_EQ(time_of(text), 2us) << text;
  }
  EXPECT_EQ(time_of("5.12ns"), Picoseconds(5120));
}

TEST(Quantities, BadTimesSayWhatIsWrong) {
  EXPECT_THAT(refusal([] { time_of("100"); }), HasSubstr("'100' has no unit; add ps, ns, us, ms or s"));
  for (const char* text : {"", "ns", "1,5us", "1 000ns", "5 min", "nans", "inf s", "10GB/s"}) {
    EXPECT_THAT(refusal([&] { time_of(text); }), HasSubstr("is not a time")) << text;
  }
  for (const char* text : {"-1ns", "3601s", "1e300s"}) {
    EXPECT_THAT(refusal([&] { time_of(text); }), HasSubstr("out of range; give 0ps to 3600s")) << text;
  }
}

TEST(Quantities, BandwidthsTellBitsFromBytes) {
  for (const char* text :
       {"20GB/s", "20 GB/S", "20000MB/s", "20GBps", "160Gb/s", "160 Gbps", "160 gbit/s", "20 gbyte/s"}) {
    EXPECT_EQ(bandwidth_of(text), 20e9) << text;
  }
  EXPECT_EQ(bandwidth_of("2GiB/s"), 2147483648.0);
  for (const char* text : {"20gb/s", "20gbps", "20GBPS"}) {
    EXPECT_THAT(refusal([&] { bandwidth_of(text); }), HasSubstr("could mean bits or bytes")) << text;
  }
  for (const char* text : {"20", "20GB", "20G", "20XB/s", "fast"}) {
    EXPECT_THAT(refusal([&] { bandwidth_of(text); }), HasSubstr("is not a bandwidth")) << text;
  }
}

TEST(Quantities, SizesAreBinary) {
  for (const char* text : {"4194304", "4096K", "4096k", "4M", "4 MiB", "4MB", "4194304B"}) {
    EXPECT_EQ(parse_size(text), 4194304) << text;
  }
  for (const char* text : {"", "-8", "1.5", "4X", "1e30"}) {
    EXPECT_THAT(refusal([&] { parse_size(text); }), HasSubstr("is not a size")) << text;
  }
}

TEST(Quantities, CountsAreWholeAndDecimal) {
  EXPECT_EQ(parse_count("010", 0, 100), 10);
  EXPECT_EQ(parse_count("1e6", 0, 1'000'000), 1'000'000);
  EXPECT_EQ(parse_count("18446744073709551615", 0, UINT64_MAX), UINT64_MAX);
  EXPECT_THAT(refusal([] { parse_count("18446744073709551616", 0, UINT64_MAX); }), HasSubstr("out of range"));
  EXPECT_EQ(refusal([] { parse_count("-1", 0, 9); }), "'-1' is out of range; give 0 to 9");
  EXPECT_EQ(refusal([] { parse_count("2.5", 0, 9); }), "'2.5' is not a whole number; give 0 to 9");
}

TEST(Quantities, FormattingLosesNothing) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const Picoseconds time((random() % 3'600'000'000'000'000) >> random() % 52);
    ASSERT_EQ(time_of(format_time(time)), time);
    const auto rate = static_cast<double>(1 + ((random() % 100'000'000'000'000) >> random() % 46));
    ASSERT_EQ(bandwidth_of(format_bandwidth(rate)), rate);
  }
}

}  // namespace
}  // namespace weir
