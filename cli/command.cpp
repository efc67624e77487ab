#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <deque>
#include <filesystem>

#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

constexpr const char* version = "weir " WEIR_VERSION;

// `word` may carry its value, as --seed=2 and -n4 do.
void check_option(const CLI::App& command, const std::string& word) {
  const bool has_number = word.size() > 2 && std::isdigit(static_cast<unsigned char>(word[2])) != 0;
  const std::string name = word.substr(0, has_number               ? 2
                                          : word.starts_with("--") ? word.find('=')
                                                                   : word.size());
  if (command.get_option_no_throw(name) != nullptr) return;
  Arguments names;
  for (const CLI::Option* each : command.get_options()) {
    if (!each->get_positional()) names.push_back(each->get_name());
  }
  const Words valid(names.begin(), names.end());
  refuse("unknown option '{}'{}; `{}{}` takes {}", name, suggestion(name, valid),
         command.get_parent() != nullptr ? command.get_parent()->get_name() + " " : "", command.get_name(),
         listed(valid));
}

std::size_t find_verb(std::span<const Verb> verbs, const std::string& name) {
  Words names;
  for (const Verb& verb : verbs) names.emplace_back(verb.name);
  return reading("command", [&] { return choose(name, names); });
}

int run_verb(CLI::App& weir, std::span<const Verb> verbs, Arguments arguments) {
  std::deque<Command> commands;
  std::vector<Action> actions;
  for (const Verb& verb : verbs) {
    Command& command = commands.emplace_back(*weir.add_subcommand(verb.name, verb.summary));
    actions.push_back(verb.verbs == nullptr ? verb.declare(command) : nullptr);
  }

  if (arguments.empty()) arguments.emplace_back("--help");
  std::size_t chosen = 0;
  if (arguments[0].starts_with('-')) {
    check_option(weir, arguments[0]);
  } else {
    chosen = find_verb(verbs, arguments[0]);
    if (const Verb& verb = verbs[chosen]; verb.verbs != nullptr) {
      CLI::App inner(verb.summary, weir.get_name() + " " + verb.name);
      inner.footer(fmt::format("Example:\n  {} {}", inner.get_name(), verb.verbs().front().name));
      return run_verb(inner, verb.verbs(), {arguments.begin() + 1, arguments.end()});
    }
    arguments[0] = verbs[chosen].name;
    commands[chosen].prepare(arguments);
  }
  try {
    std::ranges::reverse(arguments);
    weir.require_subcommand(1)->parse(arguments);
  } catch (const CLI::Success& printed) {
    return weir.exit(printed);
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  return actions[chosen]();
}

}  // namespace

void Command::option(const std::string& names, const std::string& value, const std::string& help,
                     const Read& read, Repeats repeats) {
  const std::string name = names.substr(0, names.find(','));
  const auto store = [=](const std::string& text) { reading(name, [&] { read(text); }); };
  CLI::Option* added = app_.add_option_function<std::string>(names, store, help)->type_name(value);
  if (repeats != Repeats::refused) added->take_last();
  added->trigger_on_parse(repeats == Repeats::in_order);
}

void Command::option_of_two(const std::string& names, const std::string& values, const std::string& help,
                            const std::function<void(const std::string&, const std::string&)>& read) {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  const auto store = [=](const Pairs& pairs) {
    for (const auto& [first, second] : pairs) read(first, second);
  };
  app_.add_option_function<Pairs>(names, store, help)->type_name(values)->allow_extra_args(false);
}

void Command::flag(const std::string& names, const std::string& help, bool& value) {
  app_.add_flag(names, value, help);
}

void Command::require(const std::string& name) { app_.get_option(name)->required(); }

void Command::describe(const std::string& name, const std::string& help) {
  app_.get_option(name)->description(help);
}

void Command::footer(const std::string& text) { app_.footer(text); }
void Command::offer_version() { app_.set_version_flag("--version", version); }

bool Command::was_given(const std::string& name) const {
  return std::ranges::count(app_.parse_order(), app_.get_option(name)) > 0;
}

std::size_t Command::options_given() const { return app_.parse_order().size(); }

void Command::prepare(Arguments& arguments) {
  typed_ = arguments;
  const Words single_dash{"-ppn", "-env", "-genv", "-help", "-version"};
  const bool has_own_words =
      !app_.get_options([](const CLI::Option* each) { return each->get_positional(); }).empty();
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    std::string& word = arguments[i];
    if (program_ != nullptr && (word == "--" || (!has_own_words && !word.starts_with('-')))) {
      program_->assign(arguments.begin() + i + (word == "--" ? 1 : 0), arguments.end());
      return arguments.resize(i);
    }
    if (word == "-np" || word == "--np") word = "-n";
    if (std::ranges::count(single_dash, word) > 0) word.insert(0, "-");
    if (const CLI::Option* known = app_.get_option_no_throw(word)) {
      i += known->get_positional() || known->get_expected_min() == 0 ? 0 : known->get_type_size_min();
    } else if (word.starts_with('-')) {
      check_option(app_, word);
    }
  }
}

int run_command_line(std::span<const Verb> verbs, Arguments arguments) {
  if (std::filesystem::path(arguments.at(0)).stem() == "mpiexec") {
    if (std::ranges::count(arguments, ":") > 0)
      refuse("mpiexec's ':' is not supported; start one script that chooses the program by $PMI_RANK");
    arguments[0] = "run";
  } else {
    arguments.erase(arguments.begin());
  }

  CLI::App weir("Runs MPI programs on a cycle-accurate network whose switches compute collectives.", "weir");
  weir.footer("Example:\n  weir run -n 64 ./app input.dat");
  weir.set_version_flag("--version", version);
  return run_verb(weir, verbs, std::move(arguments));
}

}  // namespace weir::cli
