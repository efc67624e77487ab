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

// No LUT has more than six inputs, so a level is one LUT. MUXF cells serve only as parts of wide
// multiplexers.
constexpr const char* synthesis =
    "read_rtlil module.il\n"
    "read_verilog -lib -specify +/xilinx/cells_sim.v\n"
    "opt_merge\n"
    "techmap -map multiplexers.v\n"
    "synth_xilinx -family xcup -top {0} -flatten -noiopad -noclkbuf -uram -nowidelut {1}\n"
    "opt_clean -purge\n"
    "json -o netlist.json {0}\n";

// synth_xilinx's own mapping trades the slack of each short path for area, though that may be part of a long
// one across modules. With -t, each path is as short as it can be. All else is as in its last step.
constexpr const char* for_open_paths =
    "-run :map_luts\n"
    "opt_expr -mux_undef -noclkinv\n"
    "abc -lut 6 -script \"+&get,-n;&dc2;&dch;&if,-K,6,-t;&put\"\n"
    "clean\n"
    "xilinx_srl -fixed -minlen 3\n"
    "techmap -map +/xilinx/lut_map.v -map +/xilinx/cells_map.v -D LUT_WIDTH=6\n"
    "xilinx_dffopt\n"
    "opt_lut_ins -tech xilinx";

// Yosys would build the crossbar of gates. A slice of the FPGA chooses among 32 words in one level of LUTs.
constexpr const char* multiplexers = R"(
module \$bmux #(parameter WIDTH = 1, S_WIDTH = 1)
    (input [(WIDTH << S_WIDTH)-1:0] A, input [S_WIDTH-1:0] S, output [WIDTH-1:0] Y);
  wire _TECHMAP_FAIL_ = WIDTH < 32 || S_WIDTH < 2;
  localparam Half = WIDTH << (S_WIDTH - 1);
  wire [WIDTH-1:0] low, high;
  genvar b;
  if (WIDTH >= 32 && S_WIDTH == 2) begin
    for (b = 0; b < WIDTH; b = b + 1)
      LUT6 #(.INIT(64'hff00f0f0ccccaaaa)) lut (.O(Y[b]), .I4(S[0]), .I5(S[1]),
          .I0(A[b]), .I1(A[WIDTH+b]), .I2(A[2*WIDTH+b]), .I3(A[3*WIDTH+b]));
  end else if (WIDTH >= 32 && S_WIDTH > 2) begin
    \$bmux #(.WIDTH(WIDTH), .S_WIDTH(S_WIDTH - 1)) lower (.A(A[0+:Half]), .S(S[S_WIDTH-2:0]), .Y(low));
    \$bmux #(.WIDTH(WIDTH), .S_WIDTH(S_WIDTH - 1)) upper (.A(A[Half+:Half]), .S(S[S_WIDTH-2:0]), .Y(high));
    for (b = 0; b < WIDTH; b = b + 1)
      if (S_WIDTH == 3) MUXF7 f7 (.O(Y[b]), .I0(low[b]), .I1(high[b]), .S(S[2]));
      else if (S_WIDTH == 4) MUXF8 f8 (.O(Y[b]), .I0(low[b]), .I1(high[b]), .S(S[3]));
      else if (S_WIDTH == 5) MUXF9 f9 (.O(Y[b]), .I0(low[b]), .I1(high[b]), .S(S[4]));
      else assign Y[b] = S[S_WIDTH-1] ? high[b] : low[b];
  end
endmodule
)";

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
  if (design::run_tool({program_, "-p", "help"}, scratch.path(), "help").find("read_slang") ==
      std::string::npos) {
    refuse(
        "{} has no read_slang, so it cannot read Weir's RTL; unset WEIR_YOSYS, and Weir installs one that "
        "has",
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
  return design::cached("netlists", version_ + script + multiplexers + text,
                        [&](const fs::path& folder) {
                          fmt::print(stderr, "weir: synthesising {} of the {} switch\n", module.name,
                                     module.design.shape.name);
                          design::write_file(folder / "module.il", text);
                          design::write_file(folder / "multiplexers.v", multiplexers);
                          run(script, folder);
                          fs::remove(folder / "module.il");
                        }) /
         "netlist.json";
}

}  // namespace weir::area
