// Numbers with units, to and from text. A parser refuses what it cannot read, or what is out of range.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "driver/abi/units.hpp"

namespace weir {

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);
double parse_number(std::string_view text, double least, double most);

// "100ns", "2 us", "1.5 µs".
Picoseconds parse_time(std::string_view text, Picoseconds least, Picoseconds most);

// "20GB/s", "100 Gb/s", in bytes a second.
double parse_bandwidth(std::string_view text, double least, double most);

// "8", "4K", "16 MiB". K, M and G are powers of 1,024.
std::uint64_t parse_size(std::string_view text);

// Exact: parsing the text gives the same value.
std::string format_time(Picoseconds time);
std::string format_bandwidth(double bytes_a_second);

// Rounded, for reading.
std::string readable_time(Picoseconds time);
std::string readable_size(double bytes);

constexpr double seconds(Picoseconds time) { return std::chrono::duration<double>(time).count(); }

}  // namespace weir
