#include "cli/sweep/rehearsal.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cli/bench.hpp"
#include "cli/compare/compare.hpp"
#include "cli/run.hpp"
#include "cli/traffic.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

constexpr int parsed = -1;

template <cli::Action (*Declare)(cli::Command&)>
cli::Action only_parse(cli::Command& command) {
  return [options = Declare(command)] { return parsed; };  // the real action owns what the parser fills
}

void parse(Arguments words) {
  const std::array<cli::Verb, 4> verbs{{{"run", "", only_parse<cli::declare_run>},
                                        {"bench", "", only_parse<cli::declare_bench>},
                                        {"traffic", "", only_parse<cli::declare_traffic>},
                                        {"compare", "", only_parse<cli::declare_compare>}}};
  const auto* verb =
      std::ranges::find(verbs, words[0], [](const cli::Verb& each) { return std::string(each.name); });
  words.insert(words.begin(), "weir");
  if (cli::run_command_line({verb, 1}, words) != parsed) refuse("the command only prints its help");
}

// Of "-np", "-n4", "--seed=2" and the like: the usual name of the option.
std::string option_in(const std::string& word) {
  static const std::map<std::string, std::string> other_names{
      {"-np", "-n"},          {"--np", "-n"},    {"-ppn", "--ppn"}, {"--message-size", "-m"},
      {"--iterations", "-i"}, {"--warmup", "-x"}};
  const std::string name =
      word.substr(0, word.starts_with("--") ? word.find('=') : word.find_first_of("0123456789"));
  return other_names.contains(name) ? other_names.at(name) : name;
}

// Only Weir minds an unknown option in that place, so this tells its options from a program's.
bool is_weirs_option(Arguments words, std::size_t place) try {
  words[place] = "--unknown";
  parse(words);
  return false;
} catch (const std::invalid_argument&) {
  return true;
}

// The last of two wins, which would be the command's own.
void refuse_repeated_options(const Grid& grid, const Arguments& words) {
  const std::size_t own = words.size() - (grid.command.size() - 1);
  std::set<std::string> added;
  for (std::size_t i = 1; i < own; i += 2) added.insert(option_in(words[i]));
  added.erase("--set");
  for (std::size_t i = own; i < words.size(); ++i) {
    if (added.contains(option_in(words[i])) && is_weirs_option(words, i)) {
      refuse("the command gives {} too; leave that out", option_in(words[i]));
    }
  }
}

}  // namespace

void rehearse(const Grid& grid) {
  const std::string out = "DIR";
  const Point first(grid.variables.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (Point point = first; point[i] < grid.variables[i].values.size(); ++point[i]) {
      reading(grid.describe(point), [&] { parse(grid.command_at(point, out)); });
    }
  }
  refuse_repeated_options(grid, grid.command_at(first, out));
}

}  // namespace weir::sweep
