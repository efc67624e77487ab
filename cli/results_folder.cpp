#include "cli/results_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "cli/report/own_files.hpp"
#include "cli/streams.hpp"
#include "cli/sweep/files.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::array result_files{summary_file, bench_file,     flows_file,      profile_file,
                                  trace_file,   recording_file, comparison_file, rates_file,
                                  queues_file,  rates_plot,     queues_plot,     completion_plot};

}  // namespace

ResultsFolder::ResultsFolder(const RunOptions& options, const std::string& input)
    : folder_(options.out), overwrite_(options.overwrite) {
  if (folder_.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse("--out: cannot make the folder '{}': {}", folder_.string(), error.message());
  lock();
  outlive_readers();
  if (fs::exists(folder_ / "sweep.json"))
    refuse("--out: '{}' holds a sweep; name another folder", folder_.string());
  for (const std::string& file : {input, options.machine.background, options.machine.placement})
    check_input(file);
  for (const char* name : result_files) check_file(name);
  // Permissions do not tell: root passes them on a file system that takes no files.
  std::string probe = folder_ / ".weir-XXXXXX";
  const int file = mkstemp(probe.data());
  if (file < 0) refuse("--out: cannot write in '{}': {}", folder_.string(), std::strerror(errno));
  close(file);
  fs::remove(probe);
}

// A file system that has no locks still takes results.
void ResultsFolder::lock() {
  const sim::Descriptor opened(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened.get() < 0) refuse("--out: cannot open '{}': {}", folder_.string(), std::strerror(errno));
  // Not in the place of a standard stream that was closed.
  lock_ = sim::Descriptor(sim::checked(fcntl(opened.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "fcntl"));
  if (sweep::take_lock(lock_, sweep::time_to_die) == EWOULDBLOCK)
    refuse("--out: another run is still using '{}'; name another folder", folder_.string());
}

void ResultsFolder::check_input(const fs::path& input) const {
  for (const char* name : result_files) {
    if (std::error_code missing; fs::equivalent(input, folder_ / name, missing))
      refuse("--out: the results would replace '{}', which the run reads; name another folder",
             input.string());
  }
}

void ResultsFolder::check_file(const fs::path& name) const {
  if (const fs::path path = folder_ / name; !folder_.empty() && !overwrite_ && fs::exists(path))
    refuse("--out: '{}' holds earlier results; name another folder, or add --overwrite", path.string());
}

void ResultsFolder::check_part(const std::string& name) const {
  for (const char* file : result_files) check_file(fs::path(name) / file);
  check_file(fs::path(name) / output_file);
}

void ResultsFolder::forget() const {
  if (folder_.empty() || !overwrite_) return;
  report::remove_page(folder_);
  for (const char* file : result_files) fs::remove(folder_ / file);
}

void ResultsFolder::keep(const std::string& name, const std::string& text) const {
  if (folder_.empty()) return;
  // An earlier run's tables must not pass for part of this one.
  if (name == summary_file || name == comparison_file) forget();
  const fs::path path = folder_ / name;
  std::FILE* file = std::fopen(path.c_str(), overwrite_ ? "w" : "wx");
  const bool written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace weir::cli
