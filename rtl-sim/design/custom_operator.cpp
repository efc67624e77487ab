#include "rtl-sim/design/custom_operator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstring>
#include <regex>

#include "host-lib/kernels/twin.hpp"
#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/design/tool.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::design {
namespace {

namespace fs = std::filesystem;

constexpr unsigned most_latency = 64, most_bits = 2048;
constexpr std::size_t longest_name = 48;

fs::path shipped_folder() { return fs::canonical(data_folder() / "hw/operators"); }

bool is_shipped(const CustomOperator& custom) { return custom.folder.parent_path() == shipped_folder(); }

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Words, and other characters one by one, without comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = std::max<std::size_t>(1, std::ranges::find_if_not(text, is_in_word) - text.begin());
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

// The plain number that the module `name` gives a parameter.
unsigned stated(const std::vector<std::string_view>& tokens, const std::string& name,
                std::string_view parameter) {
  const Words head{"module", name}, start{parameter, "="};
  const auto module = std::search(tokens.begin(), tokens.end(), head.begin(), head.end());
  if (module == tokens.end()) refuse("has no module {}", name);
  const auto end = std::find(module, tokens.end(), "endmodule");
  const auto found = std::search(module, end, start.begin(), start.end());
  unsigned number = 0;
  const bool is_plain = end - found >= 4 && found[3].find_first_of(",;)") == 0 &&
                        std::from_chars(found[2].begin(), found[2].end(), number).ptr == found[2].end();
  if (!is_plain) refuse("must state `localparam int unsigned {} = N`, with a plain number", parameter);
  return number;
}

void add_with_includes(const fs::path& file, std::set<fs::path>& files) {
  static const std::regex include(R"re(#[ \t]*include[ \t]*"([^"\n]{1,255})")re");
  if (std::error_code ignored; !fs::is_regular_file(file, ignored) || !files.insert(file).second) return;
  const std::string text = contents(file);
  for (std::sregex_iterator found(text.begin(), text.end(), include), end; found != end; ++found)
    add_with_includes((file.parent_path() / found->str(1)).lexically_normal(), files);
}

fs::path compile_twin(const CustomOperator& custom) {
  const fs::path exporter = shipped_folder() / "export_twin.cpp";
  std::vector<std::string> command{"c++",
                                   "-std=c++20",
                                   "-O2",
                                   "-ffp-contract=off",
                                   "-fvisibility=hidden",
                                   "-shared",
                                   "-fPIC",
                                   "-Wfatal-errors",
                                   "-Wl,-z,defs",
                                   "-o",
                                   "twin.so"};
  std::string inputs = fmt::format("{}", fmt::join(command, " ")) + contents(exporter) +
                       contents(shipped_folder() / "twin_table.hpp");
  for (const fs::path& file : twin_sources(custom)) inputs += contents(file);
  command.insert(command.end(), {"-include", custom.twin_file(), exporter});
  return cached("twins", inputs, [&](const fs::path& folder) { run_tool(command, folder, "compiler.log"); }) /
         "twin.so";
}

}  // namespace

std::vector<std::string> shipped_operators() { return {"dd_sum", "exact_sum"}; }

CustomOperator read_operator(std::string_view text, const fs::path& base) {
  const std::vector<std::string> shipped = shipped_operators();
  const fs::path folder = (std::ranges::count(shipped, text) > 0 ? shipped_folder() : base) / text;
  if (std::error_code ignored; text.empty() || !fs::is_directory(folder, ignored)) {
    refuse("'{}' is no folder, and none of Weir's operators: {}", folder.string(), fmt::join(shipped, ", "));
  }
  CustomOperator custom{.folder = fs::canonical(folder)};
  custom.name = custom.folder.filename();
  if (custom.name.size() > longest_name || !std::ranges::all_of(custom.name, is_in_word) ||
      custom.name.starts_with("weir_")) {
    refuse(
        "'{}': an operator's folder has its module's name: up to {} letters, digits and underscores, not "
        "starting with weir_",
        custom.name, longest_name);
  }
  for (const fs::path& file : {custom.module_file(), custom.twin_file()}) {
    if (!fs::is_regular_file(file))
      refuse("{} is missing; an operator needs a module and a twin", file.string());
  }

  reading(custom.module_file().string(), [&] {
    const std::string module = contents(custom.module_file());
    const std::vector<std::string_view> tokens = tokens_of(module);
    custom.bits = stated(tokens, custom.name, "Bits");
    custom.latency = stated(tokens, custom.name, "Latency");
    if (custom.bits < 8 || custom.bits > most_bits || !std::has_single_bit(custom.bits))
      refuse("Bits is {}, but must be a power of two from 8 to a flit's width", custom.bits);
    if (custom.latency < 1 || custom.latency > most_latency)
      refuse("Latency is {}, but must be 1 to {}", custom.latency, most_latency);
  });
  return custom;
}

std::string as_word(const CustomOperator& custom) {
  const std::vector<std::string> shipped = shipped_operators();
  return is_shipped(custom) && std::ranges::count(shipped, custom.name) > 0 ? custom.name
                                                                            : custom.folder.string();
}

std::set<fs::path> twin_sources(const CustomOperator& custom) {
  std::set<fs::path> files;
  add_with_includes(custom.twin_file(), files);
  return files;
}

fs::path twin_library(const CustomOperator& custom) {
  const bool is_built =
      is_shipped(custom) &&
      std::strstr(WEIR_BUILT_TWINS, digest(contents(custom.twin_file())).c_str()) != nullptr;
  fs::path library =
      is_built ? weir_root() / "lib" / ("libweir-twin-" + custom.name + ".so") : compile_twin(custom);
  if (const std::size_t bits = 8 * host::Twin(library).table().lane_bytes; bits != custom.bits) {
    refuse("{}: Twin::Lane has {} bits, but the module's Bits is {}", custom.twin_file().string(), bits,
           custom.bits);
  }
  return library;
}

}  // namespace weir::design
