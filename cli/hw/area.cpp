#include "cli/hw/area.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/hw/estimate.hpp"
#include "cli/hw/hw.hpp"

namespace weir::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int area_format = 1;
constexpr const char* caveat =
    "These are estimates from synthesis, with no placement or routing. The clock is assumed: no timing is "
    "checked.";

Json json_of(const area::Resources& resources) {
  const auto& counts = resources.counts;
  return {{"luts", counts[area::luts]},
          {"flip_flops", counts[area::flip_flops]},
          {"dsps", counts[area::dsps]},
          {"block_rams", static_cast<double>(counts[area::half_block_rams]) / 2},
          {"ultra_rams", counts[area::ultra_rams]}};
}

Json json_of(const area::Block& block) {
  Json all = json_of(block.resources);
  all["lut_levels"] = block.deepest.levels;
  all["deepest_path"] = block.deepest.names;
  return all;
}

void print_json(const design::Design& design, const area::Estimate& estimate, const area::Yosys& yosys) {
  Json all{{"format", area_format},
           {"name", design.shape.name},
           {"configuration", design::as_line(design)},
           {"yosys", yosys.version()},
           {"note", caveat},
           {"part", json_of(area::part)},
           {"fits", estimate.fits()}};
  all["part"]["name"] = area::part_name;
  all.update(json_of(estimate.total));
  for (const area::Block& block : estimate.blocks) {
    all["blocks"][block.name] = json_of(block);
    all["blocks"][block.name]["count"] = block.count;
  }
  fmt::print("{}\n", all.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_row(const std::string& title, const std::string& count, const std::vector<std::string>& cells,
               const std::string& levels) {
  fmt::print("{:<18}{:>6}{:>12}{}\n", title, count, fmt::join(cells, ""),
             levels.empty() ? "" : fmt::format("{:>12}", levels));
}

std::vector<std::string> cells_of(const area::Resources& resources) {
  std::vector<std::string> cells;
  for (const Json& count : json_of(resources)) cells.push_back(fmt::format("{}", count.get<double>()));
  return cells;
}

void print_table(const design::Design& design, const area::Estimate& estimate, const area::Yosys& yosys) {
  fmt::print("# The {} switch, {} ports of {} bits, for UltraScale+ by {}\n# {}\n", design.shape.name,
             design.shape.ports, design.shape.flit_bits, yosys.version(), caveat);
  print_row("# Block", "Count", {"LUTs", "Flip-flops", "DSPs", "Block RAMs", "UltraRAMs"}, "LUT levels");
  for (const area::Block& block : estimate.blocks)
    print_row(block.name, std::to_string(block.count), cells_of(block.resources),
              std::to_string(block.deepest.levels));

  const area::Block& total = estimate.total;
  print_row(total.name, "", cells_of(total.resources), std::to_string(total.deepest.levels));
  print_row(area::part_name, "", cells_of(area::part), "");
  std::vector<std::string> shares;
  for (std::size_t i = 0; i < area::part.counts.size(); ++i) {
    shares.push_back(fmt::format("{:.1f}%", 100 * static_cast<double>(total.resources.counts.at(i)) /
                                                static_cast<double>(area::part.counts.at(i))));
  }
  print_row("share", "", shares, "");
  fmt::print("# It {} the part. Its deepest path leads from {} to {}.\n",
             estimate.fits() ? "fits" : "does not fit", total.deepest.names.at(0),
             total.deepest.names.back());
}

}  // namespace

Action declare_area(Command& command) {
  struct Options {
    design::Design design;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  command.footer(
      "The first use installs Yosys from conda-forge with micromamba, unless WEIR_YOSYS names one. A new "
      "configuration takes minutes, and is then cached.\n\nExample:\n  weir hw area tiny");
  add_design_argument(command, options->design);
  command.flag("--json", "Prints JSON in place of the table", options->json);
  return [options] {
    const area::Yosys yosys;
    (options->json ? print_json : print_table)(options->design, area::estimate(options->design, yosys),
                                               yosys);
    return 0;
  };
}

}  // namespace weir::cli
