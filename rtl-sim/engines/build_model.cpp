#include "rtl-sim/engines/build_model.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/design/rtl.hpp"
#include "rtl-sim/design/tool.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sim {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

constexpr const char* library_name = "libweir-rtl.so";

template <class Range>
void append(Command& command, const Range& words) {
  command.insert(command.end(), words.begin(), words.end());
}

// Adds a file, and those of Weir's that it includes.
void gather_text(const fs::path& file, std::set<fs::path>& seen, std::string& all) {
  if (!seen.insert(file).second) return;
  std::istringstream text(design::contents(file));
  all += text.str();
  constexpr std::string_view directive = "#include \"";
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with(directive)) continue;
    const std::string name = line.substr(directive.size(), line.rfind('"') - directive.size());
    for (const fs::path& folder : {data_folder(), data_folder() / "generated"}) {
      if (exists(folder / name)) gather_text(folder / name, seen, all);
    }
  }
}

class Recipe {
 public:
  Recipe(const design::Design& design, const ModelExtras& extras) : design_(design), extras_(extras) {
    for (const fs::path& source : extras.sources)
      (source.extension() == ".cpp" ? cpp_ : rtl_).push_back(fs::absolute(source));
  }

  [[nodiscard]] std::string inputs() const {
    std::string all = fmt::format(
        "{}\n{}\n{}\n{}\n{}", fmt::join(extras_.verilator_flags, " "), fmt::join(extras_.runtime_files, " "),
        fmt::join(extras_.compiler_flags, " "), fmt::join(compiler_, " "), design::package_text(design_));
    std::set<fs::path> seen;
    const std::vector<fs::path> others{flags_, copies_, untouched_, exports_, data_folder() / "hw/bits.hpp"};
    for (const std::vector<fs::path>& files : {design::rtl_files(design_), rtl_, cpp_, others}) {
      for (const fs::path& file : files) gather_text(file, seen, all);
    }
    return all;
  }

  void make(const fs::path& folder) const {
    const fs::path work = folder / "work";
    fs::create_directory(work);
    verilate(work);
    compile(work);
    fs::rename(work / library_name, folder / library_name);
    fs::remove_all(work);
  }

 private:
  // What runs once goes to cold.cpp, which is not optimised.
  void verilate(const fs::path& work) const {
    Command command{"verilator", "-f", flags_, "-Wno-fatal", "--top-module", "weir_switch", "--Mdir", "."};
    append(command, extras_.verilator_flags);
    append(command, design::generate(design_, work));
    append(command, rtl_);
    design::run_tool(command, work, "verilator.log");

    std::string hot = fmt::format("#include \"{}\"\n", copies_.string());
    std::string cold = fmt::format("#include \"{}\"\n", untouched_.string());
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(work), {})) {
      const std::string name = file.filename();
      if (file.extension() != ".cpp") continue;
      const bool is_cold = name.find("__Slow") != name.npos || name.find("__Syms") != name.npos;
      (is_cold ? cold : hot) += fmt::format("#include \"{}\"\n", name);
    }
    design::write_file(work / "hot.cpp", hot);
    design::write_file(work / "cold.cpp", cold);
  }

  void compile(const fs::path& work) const {
    const fs::path verilator =
        trimmed(design::run_tool({"verilator", "--getenv", "VERILATOR_ROOT"}, work, "root"));
    Command compiler = compiler_;
    for (const fs::path& folder : {work, data_folder(), data_folder() / "generated", verilator / "include",
                                   verilator / "include/vltstd"})
      compiler.push_back("-I" + folder.string());
    append(compiler, extras_.compiler_flags);

    Command runtime{"verilated.cpp", "verilated_threads.cpp"};
    append(runtime, extras_.runtime_files);
    Command cold = compiler, hot = compiler;
    append(cold, Command{"-O0", "-c", "cold.cpp"});
    design::run_tool(cold, work, "compiler.log");
    append(hot, Command{"-O2", "-shared", "-o", library_name, "hot.cpp", "cold.o",
                        "-Wl,-z,defs,--version-script=" + exports_.string()});
    append(hot, cpp_);
    for (const std::string& file : runtime) hot.push_back(verilator / "include" / file);
    append(hot, extras_.compiler_flags);  // libraries follow their users
    design::run_tool(hot, work, "compiler.log");
  }

  const design::Design& design_;
  const ModelExtras& extras_;
  const Command compiler_{"c++", "-std=c++20",       "-fPIC", "-fvisibility=hidden", "-pthread",
                          "-w",  "-DVL_TIME_CONTEXT"};
  const fs::path engines_ = data_folder() / "rtl-sim/engines";
  const fs::path flags_ = data_folder() / "cmake/verilator.f",
                 copies_ = data_folder() / "cmake/verilated_copies.hpp";
  const fs::path untouched_ = engines_ / "untouched_memory.hpp", exports_ = engines_ / "exports.map";
  std::vector<fs::path> rtl_, cpp_{engines_ / "rtl_engine.cpp", engines_ / "untouched_memory.cpp"};
};

// The build stamps each of its libraries with the digests of hw/rtl.
bool came_with_weir(const design::Design& design) {
  if (!design::is_named(design)) return false;
  void* handle = dlopen(fmt::format("libweir-rtl-{}.so", design.shape.name).c_str(), RTLD_NOW);
  const void* stamp = handle == nullptr ? nullptr : dlsym(handle, "weir_switch_stamp");
  std::string digests;
  for (const fs::path& file : design::rtl_files(design)) digests += design::digest(design::contents(file));
  return stamp != nullptr && digests == static_cast<const char*>(stamp);
}

}  // namespace

fs::path build_model(const design::Design& design, const ModelExtras& extras) {
  const Recipe recipe(design, extras);
  return design::cached("models", recipe.inputs(),
                        [&](const fs::path& folder) {
                          fmt::print(stderr,
                                     "weir: building the RTL of the {} switch, once; it may take minutes\n",
                                     design.shape.name);
                          recipe.make(folder);
                        }) /
         library_name;
}

const SwitchModel& model_of(const design::Design& design) {
  return load_switch_model(design.shape, came_with_weir(design) ? "" : build_model(design).string());
}

}  // namespace weir::sim
