#include "cli/sweep/folder.hpp"

#include "cli/report/own_files.hpp"
#include "cli/sweep/plots.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

namespace fs = std::filesystem;

sim::Descriptor lock_or_refuse(const Path& file, const Path& folder) {
  std::optional<sim::Descriptor> held = lock(file, time_to_die);
  if (!held) refuse("--out: a sweep is still running in '{}'", folder.string());
  return std::move(*held);
}

// The name that a file has, or would have had if it had been finished.
Path final_name(const Path& file) { return file.extension() == ".partial" ? file.stem() : file.filename(); }

// Whether it is `count` whole numbers with `separator` between them.
bool is_numbers(const std::string& text, char separator, std::size_t count) {
  std::string shape, expected = "0";
  for (const char letter : text) {
    const char kind = letter >= '0' && letter <= '9' ? '0' : letter;
    if (kind != '0' || !shape.ends_with('0')) shape += kind;
  }
  for (std::size_t i = 1; i < count; ++i) expected += {separator, '0'};
  return shape == expected;
}

// None if there is no such folder.
template <class IsWanted>
std::vector<Path> files_in(const Path& folder, IsWanted is_wanted) {
  std::vector<Path> files;
  std::error_code missing;
  for (const Path& file : fs::directory_iterator(folder, missing)) {
    if (is_wanted(file)) files.push_back(file);
  }
  return files;
}

}  // namespace

Folder::Folder(const Path& path, const Grid& grid, Reuse reuse) : path_(path), reuse_(reuse) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse("--out: cannot make the folder '{}': {}", path.string(), error.message());
  lock_ = lock_or_refuse(path / ".sweep.lock", path);

  const bool holds_a_sweep = fs::exists(manifest_file());
  if (!holds_a_sweep) refuse_others_files();
  if (holds_a_sweep && !reuse.overwrite) {
    resume(grid);
  } else {
    manifest_ = Manifest::begin(grid);
  }
  const std::string text = manifest_.text();
  if (holds_a_sweep && reuse.overwrite) clear();
  replace_file(manifest_file(), text);
  fs::create_directories(points());
}

Folder::Folder(const Path& path, const std::string& id, Reuse reuse)
    : path_(path), reuse_(reuse), manifest_(Manifest::load(manifest_file())) {
  if (manifest_.id != id) refuse("'{}' now holds another sweep", path.string());
  if (!allows_changed_files()) manifest_.check_inputs();
}

void Folder::refuse_others_files() const {
  for (const Path& own : {points(), csv(), plots(), slurm()}) {
    if (fs::exists(own))
      refuse("--out: '{}' is in the way, and no sweep made it; name another folder", own.string());
  }
}

void Folder::resume(const Grid& grid) {
  manifest_ = Manifest::load(manifest_file());
  std::string_view other_way;
  try {
    manifest_.extend(grid);
    if (allows_changed_files()) manifest_.accept_inputs();
    other_way = "add --allow-changed-files to go on, ";
    manifest_.check_inputs();
  } catch (const std::invalid_argument& difference) {
    refuse("--out: '{}' holds a different sweep: {}; name another folder, {}or add --overwrite",
           path_.string(), difference.what(), other_way);
  }
}

void Folder::remove_plots() const {
  for (const Path& file : files_in(plots(), is_plot)) fs::remove(file);
}

// The old manifest stays to the last, so a kill leaves the old sweep with fewer points, never a mixture.
void Folder::clear() const {
  const std::size_t keys = Manifest::load(manifest_file()).grid.variables.size();
  const auto of_points = [&](const std::string& extension) {
    return files_in(points(), [&](const Path& file) {
      return final_name(file).extension() == extension && is_numbers(final_name(file).stem(), '-', keys);
    });
  };
  const auto is_of_slurm = [&](const Path& file) {
    return final_name(file) == task_script().filename() ||
           (file.extension() == ".log" && is_numbers(file.stem(), '_', 2));
  };
  for (const Path& file : of_points(".err")) lock_or_refuse(file, path_);

  report::remove_page(path_);
  for (const char* extension : {".json", "", ".out", ".err"}) {
    for (const Path& file : of_points(extension)) fs::remove_all(file);
  }
  fs::remove(csv());
  remove_plots();
  for (const Path& file : files_in(slurm(), is_of_slurm)) fs::remove(file);
  for (const Path& folder : {plots(), slurm()}) rmdir(folder.c_str());  // if it is empty
}

}  // namespace weir::sweep
