#include "cli/results_folder.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

namespace fs = std::filesystem;

ResultsFolder::ResultsFolder(const RunOptions& options)
    : folder_(options.out), overwrite_(options.overwrite) {
  if (folder_.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse("--out: cannot make the folder '{}': {}", folder_.string(), error.message());
  for (const char* name : {summary_file, bench_file, flows_file}) {
    if (!overwrite_ && fs::exists(folder_ / name)) {
      refuse("--out: '{}' holds earlier results; name another folder, or add --overwrite",
             (folder_ / name).string());
    }
  }
  // Permissions do not tell: root passes them on a file system that takes no files.
  std::string probe = folder_ / ".weir-XXXXXX";
  const int file = mkstemp(probe.data());
  if (file < 0) refuse("--out: cannot write in '{}': {}", folder_.string(), std::strerror(errno));
  close(file);
  fs::remove(probe);
}

void ResultsFolder::keep(const std::string& name, const std::string& text) const {
  if (folder_.empty()) return;
  // An earlier run's tables must not pass for part of this one.
  if (overwrite_ && name == summary_file) {
    for (const char* table : {bench_file, flows_file}) fs::remove(folder_ / table);
  }
  const fs::path path = folder_ / name;
  std::FILE* file = std::fopen(path.c_str(), overwrite_ ? "w" : "wx");
  const bool written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace weir::cli
