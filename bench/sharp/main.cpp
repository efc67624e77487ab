// weir-sharp FILE.csv [PARTS [PLATFORMS [COLLECTIVES]]]
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "bench/peers/process.hpp"
#include "bench/sharp/comparison.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sharp {
namespace {

void print_usage() {
  fmt::print(
      stderr,
      "usage: weir-sharp FILE.csv [PARTS [PLATFORMS [COLLECTIVES]]]\n\n"
      "Times the modes {}, prints the gains and writes every time to a new FILE.\n"
      "Give lists with commas, or - for the usual ones. The usual platforms are default and torus-2d.\n\n",
      fmt::join(modes, ", "));
  for (const Part& part : parts()) {
    fmt::print(stderr, "  {:12}-n {} {}{}; {}\n", part.name, part.hosts, fmt::join(part.options, " "),
               part.has_background ? " --background FLOWS" : "", fmt::join(part.collectives, ","));
  }
}

// What an argument names among the choices, or else `usual`.
Texts chosen(const Texts& arguments, std::size_t index, const Texts& choices, const Texts& usual) {
  if (index >= arguments.size() || arguments[index] == "-") return usual;
  Texts names;
  std::istringstream list(arguments[index]);
  for (std::string name; std::getline(list, name, ',');)
    names.push_back(choices[choose(name, {choices.begin(), choices.end()})]);
  return names;
}

void compare(const Texts& arguments) {
  Texts names;
  for (const Part& part : parts()) names.push_back(part.name);
  const Texts wanted = chosen(arguments, 1, names, names);
  const Texts platforms =
      chosen(arguments, 2, {"default", "oversubscribed", "torus-2d", "torus-3d", "dragonfly"},
             {"default", "torus-2d"});
  const Texts named = chosen(arguments, 3, parts().front().collectives, {});
  if (std::filesystem::is_regular_file(arguments[0])) refuse("{} exists; name a new file", arguments[0]);

  std::ofstream csv(arguments[0]);
  const auto add = [&](const std::string& rows, const std::string& lines) {
    if (!(csv << rows << std::flush)) refuse("cannot write {}: {}", arguments[0], std::strerror(errno));
    fmt::print("{}", lines);
    std::fflush(stdout);
  };
  add(csv_heading(), table_heading());
  std::ptrdiff_t points = 0, losses = 0;
  for (const Part& part : parts()) {
    if (std::ranges::count(wanted, part.name) == 0) continue;
    for (const std::string& platform : platforms) {
      for (const std::string& collective : named.empty() ? part.collectives : named) {
        const Curve curve = measure(part, platform, collective);
        add(csv_lines(curve), table_lines(curve));
        points += std::ssize(curve.points);
        losses += std::ranges::count_if(curve.points, &Point::is_loss);
      }
    }
  }
  fmt::print("# Weir is more than 3% slower than a sharp mode at {} of {} points.\n", losses, points);
}

}  // namespace
}  // namespace weir::sharp

int main(int argc, char** argv) {
  if (argc < 2 || argc > 5 || argv[1][0] == '-') {
    weir::sharp::print_usage();
    return 2;
  }
  try {
    weir::speed::catch_interruptions();
    weir::sharp::compare({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-sharp: {}\n", error.what());
    return 1;
  }
}
