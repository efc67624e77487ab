// Figures and commands, as a report writes them. A figure that is not finite is a dash.
#pragma once

#include <string>
#include <vector>

#include "cli/compare/statistics.hpp"
#include "cli/plot/units.hpp"

namespace weir::report {

std::string shown(double value, plot::Unit unit);
inline std::string time_of(double seconds) { return shown(seconds, plot::Unit::seconds); }
inline std::string size_of(double bytes) { return shown(bytes, plot::Unit::bytes); }
inline std::string rate_of(double rate) { return shown(rate, plot::Unit::bytes_per_second); }

// "12%", "0.4%" or "<0.1%".
std::string percent(double share);

// "1.25×", with a third decimal near 1.
std::string times(double factor);

// "1.25× as fast as host (95% interval 1.20× to 1.31×)"; with no `other`, only "as fast".
std::string as_fast(const cli::Estimate& gain, const std::string& other = "");

// "1,024", and "1,024 calls".
std::string count_of(double count);
std::string count_of(double count, std::string_view thing);

// "a, b and c", or past `most` of them "a, b and 5 more".
std::string in_words(const std::vector<std::string>& things, std::size_t most = 6);

// Adds `thing` unless it is there, and returns its place.
std::size_t add_once(std::vector<std::string>& things, const std::string& thing);

// Quoted where a shell needs it.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace weir::report
