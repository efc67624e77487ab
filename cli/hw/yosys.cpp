#include "cli/hw/yosys.hpp"

#include <sstream>

#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/design/rtl.hpp"
#include "rtl-sim/design/scratch.hpp"
#include "rtl-sim/design/tool.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::area {
namespace {

namespace fs = std::filesystem;

constexpr const char* package = "yosys=0.69";

// No LUT has more than six inputs, so a level is one LUT. MUXF cells serve only as parts of wide multiplexers.
constexpr const char* synthesis =
    "read_rtlil module.il\n"
    "{1}synth_xilinx -family xcup -top {0} -flatten -noiopad -noclkbuf -uram -nowidelut -widemux 8\n"
    "opt_clean -purge\n"
    "json -o netlist.json {0}\n";

// ABC would trade the slack of each short path for area, though it may be part of a long one across modules.
// -t makes every path as short as it can be. Indexed arrays become MUXF trees only by way of $pmux.
constexpr const char* for_open_paths =
    "scratchpad -set abc9.script \"+&scorr;&sweep;&dc2;&dch,-f,-r;&if,-W,1000,-t\"\n"
    "bmuxmap -pmux\n";

void install(const fs::path& folder) {
  fmt::print(stderr, "weir: installing {} from conda-forge, once\n", package);
  try {
    design::run_tool({"micromamba", "create", "--yes", "--quiet", "--prefix", folder / "env",
                      "--override-channels", "--channel", "conda-forge", package},
                     folder, "install.log");
  } catch (const std::invalid_argument& error) {
    refuse("{}. Put micromamba in PATH, or set WEIR_YOSYS to a Yosys that has read_slang", error.what());
  }
}

std::string find_program() {
  const char* own = std::getenv("WEIR_YOSYS");
  if (own == nullptr || *own == 0) return design::cached("yosys", package, install) / "env/bin/yosys";
  return fs::path(own).has_parent_path() ? fs::absolute(own).string() : own;
}

// Synthesis refuses a black box that has parameters, and has no command that removes them all.
std::string without_box_parameters(const std::string& rtlil) {
  std::string kept;
  std::istringstream lines(rtlil);
  bool is_in_box = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  cell ")) is_in_box = line.starts_with("  cell \\weir_");
    if (!is_in_box || !line.starts_with("    parameter ")) kept += line + "\n";
  }
  return kept;
}

}  // namespace

Yosys::Yosys() : program_(find_program()) {
  const design::Scratch scratch;
  version_ = trimmed(design::run_tool({program_, "-V"}, scratch.path(), "version"));
  version_ = version_.substr(0, version_.find_first_of(",)"));
  if (version_.find('(') != version_.npos) version_ += ")";
  if (design::run_tool({program_, "-p", "help"}, scratch.path(), "help").find("read_slang") == std::string::npos) {
    refuse("{} has no read_slang, so it cannot read Weir's RTL; unset WEIR_YOSYS, and Weir installs one that has",
           version_);
  }
}

void Yosys::run(const std::string& script, const fs::path& folder) const {
  design::write_file(folder / "script.ys", script);
  design::run_tool({program_, "-q", "-s", "script.ys"}, folder, "yosys.log");
}

// The result names no source file, so that it changes only with the logic.
fs::path Yosys::elaborate(const Module& module) const {
  std::string inputs = version_ + design::package_text(module.design);
  for (const fs::path& file : design::rtl_files(module.design)) inputs += design::contents(file);

  std::string script = fmt::format("read_slang -DSYNTHESIS --unroll-limit 1000000 --top {} {}", module.name,
                                   module.parameters);
  for (const std::string& name : module.black_boxes) script += " --blackboxed-module " + name;
  script += " -f sources.f\nsetattr -unset src =*\nsetattr -mod -unset src =*\nwrite_rtlil module.il\n";

  return design::cached("modules", inputs + script,
                        [&](const fs::path& folder) {
                          std::string list;
                          for (const fs::path& file : design::generate(module.design, folder))
                            list += fmt::format("\"{}\"\n", file.string());
                          design::write_file(folder / "sources.f", list);
                          run(script, folder);
                        }) /
         "module.il";
}

fs::path Yosys::netlist(const Module& module) const {
  const std::string script = fmt::format(synthesis, module.name, module.is_pipeline ? "" : for_open_paths);
  const std::string text = without_box_parameters(design::contents(elaborate(module)));
  return design::cached("netlists", version_ + script + text,
                        [&](const fs::path& folder) {
                          fmt::print(stderr, "weir: synthesising {} of the {} switch\n", module.name,
                                     module.design.shape.name);
                          design::write_file(folder / "module.il", text);
                          run(script, folder);
                          fs::remove(folder / "module.il");
                        }) /
         "netlist.json";
}

}  // namespace weir::area
