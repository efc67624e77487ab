#include "cli/hw/tailor.hpp"

#include <nlohmann/json.hpp>

#include "cli/hw/estimate.hpp"
#include "cli/hw/fitting.hpp"
#include "cli/machine.hpp"
#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

constexpr int tailor_format = 1;

struct Options {
  fs::path results, file;
  double tolerance = 0;
  bool json = false, no_area = false, overwrite = false;
};

struct Row {
  Alternative alternative;
  std::optional<std::uint64_t> luts;
};

// With no area to go by, the last that will do.
const Row& smallest(const std::vector<Row>& rows) {
  const Row* best = &rows.front();
  for (const Row& row : rows) {
    if (row.alternative.objection.empty() && row.luts <= best->luts) best = &row;
  }
  return *best;
}

void print_json(const Options& options, const std::vector<Row>& rows, const Row& chosen) {
  Json all{{"format", tailor_format}, {"file", options.file}, {"chosen", chosen.alternative.name}};
  for (const auto& [each, luts] : rows) {
    all["alternatives"].push_back({{"name", each.name},
                                   {"configuration", design::as_line(each.design)},
                                   {"switches", each.switches},
                                   {"simulated_seconds", each.seconds},
                                   {"luts", luts ? Json(*luts) : Json()},
                                   {"objection", each.objection}});
  }
  fmt::print("{}", json_text(all));
}

void print_table(const Options& options, const std::vector<Row>& rows, const Row& chosen) {
  constexpr const char* layout = "{:<14}{:>6}{:>5}{:>6}{:>8}{:>8}{:>8}{:>9}{:>16}{:>9}{:>10}{:>7}  {}\n";
  fmt::print(
      "# Each row is cut from the one above. Times are simulated; LUTs are estimates, of one switch.\n");
  fmt::print(layout, "# Switch", "Ports", "ALUs", "Bits", "Buffer", "Groups", "Windows", "Switches",
             "Simulated time", "Change", "LUTs", "Share", "Verdict");
  const Row& first = rows.front();
  for (const Row& row : rows) {
    const Alternative& each = row.alternative;
    const hw::Configuration& shape = each.design.shape;
    const double change =
        each.seconds == first.alternative.seconds ? 0 : each.seconds / first.alternative.seconds - 1;
    const double share =
        static_cast<double>(row.luts.value_or(0)) / static_cast<double>(first.luts.value_or(1));
    fmt::print(layout, each.name, shape.ports, shape.child_ports - 1, shape.flit_bits, shape.buffer_flits,
               shape.groups, shape.windows, each.switches,
               readable_time(std::chrono::round<Picoseconds>(std::chrono::duration<double>(each.seconds))),
               fmt::format("{:+.2f}%", 100 * change), row.luts ? std::to_string(*row.luts) : "-",
               row.luts ? fmt::format("{:.0f}%", 100 * share) : "-",
               &row == &chosen          ? "chosen"
               : each.objection.empty() ? "will do"
                                        : each.objection);
  }
  fmt::print("# Run it with --set switch.configuration={}\n", options.file.string());
}

int tailor(Options options) {
  if (options.file.empty()) options.file = options.results / "tailored.toml";
  if (fs::is_directory(options.file) || !fs::is_directory(fs::absolute(options.file).parent_path()))
    refuse("cannot write {}; DIR is the --out folder of a run, and --out names a file",
           options.file.string());
  if (fs::exists(options.file) && !options.overwrite)
    refuse("'{}' exists; name another file with --out, or add --overwrite", options.file.string());
  std::optional<area::Yosys> yosys;
  if (!options.no_area) yosys.emplace();

  std::vector<Row> rows;
  for (Alternative& each : fit_switches(options.results, options.tolerance))
    rows.push_back({std::move(each)});
  if (yosys) {
    for (Row& row : rows)
      row.luts = area::estimate(row.alternative.design, *yosys).total.resources.counts[area::luts];
  }
  const Row& chosen = smallest(rows);
  design::Design design = chosen.alternative.design;
  design.rename("tailored");
  design::write_file(options.file, design::as_file(design));
  (options.json ? print_json : print_table)(options, rows, chosen);
  return 0;
}

}  // namespace

Action declare_tailor(Command& command) {
  const auto options = std::make_shared<Options>();
  command.footer(
      "The recorded program runs again some tens of times, in this folder and with its recorded compute.\n\n"
      "Example:\n  weir hw tailor results --out mine.toml");
  command.option("DIR", "DIR", "The --out folder of a run",
                 [options](const auto& text) { options->results = text; });
  command.require("DIR");
  command.option("--out", "FILE", "The configuration to write (default DIR/tailored.toml)",
                 [options](const auto& text) { options->file = text; });
  command.flag("--overwrite", "Lets it replace that file", options->overwrite);
  command.option("--within", "PERCENT", "By which a smaller switch may lengthen the run (default 0)",
                 [options](std::string text) {
                   if (text.ends_with('%')) text.pop_back();
                   options->tolerance = parse_number(text, 0, 1000) / 100;
                 });
  command.flag("--no-area", "Leaves out the LUTs, and so needs no Yosys", options->no_area);
  command.flag("--json", "Prints JSON in place of the table", options->json);
  return [options] { return tailor(*options); };
}

}  // namespace weir::cli
