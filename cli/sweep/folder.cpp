#include "cli/sweep/folder.hpp"

#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A process that was just killed needs a moment to let go.
sim::Descriptor lock_or_refuse(const Path& file, const Path& folder) {
  std::optional<sim::Descriptor> held = lock(file, 2s);
  if (!held) refuse("--out: a sweep is still running in '{}'", folder.string());
  return std::move(*held);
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

// The old manifest stays to the last, so a kill leaves the old sweep with fewer points, never a mixture.
void Folder::clear() const {
  Manifest::load(manifest_file());
  fs::create_directories(points());
  std::vector<Path> outcomes;
  for (const Path& file : fs::directory_iterator(points())) {
    if (file.extension() == ".err") lock_or_refuse(file, path_);
    if (file.extension() == ".json") outcomes.push_back(file);
  }
  for (const Path& outcome : outcomes) fs::remove(outcome);
  for (const Path& own : {csv(), plots(), slurm(), points()}) fs::remove_all(own);
}

}  // namespace weir::sweep
