// A sweep's folder. All that is known of a sweep is in it, so any process can go on where another stopped.
#pragma once

#include "cli/sweep/manifest.hpp"

namespace weir::sweep {

// What to do with a folder that holds a sweep.
struct Reuse {
  bool overwrite = false;
  bool allow_changed_files = false;
};

class Folder {
 public:
  // Starts a sweep or resumes it, and keeps other sweeps out while this exists.
  Folder(const Path& path, const Grid& grid, Reuse reuse);

  // For a task of the sweep with that id.
  Folder(const Path& path, const std::string& id, Reuse reuse);

  [[nodiscard]] const Grid& grid() const { return manifest_.grid; }
  [[nodiscard]] const std::string& id() const { return manifest_.id; }
  [[nodiscard]] bool allows_changed_files() const { return reuse_.allow_changed_files; }

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path csv() const { return path_ / "sweep.csv"; }
  [[nodiscard]] Path plots() const { return path_ / "plots"; }
  [[nodiscard]] Path slurm() const { return path_ / "slurm"; }

  // The --out of a point's run, and three files beside it. Whoever runs the point has the lock of `errors`,
  // and writes `outcome` last.
  [[nodiscard]] Path results(const Point& point) const { return points() / name_of(point); }
  [[nodiscard]] Path output(const Point& point) const { return results(point) += ".out"; }
  [[nodiscard]] Path errors(const Point& point) const { return results(point) += ".err"; }
  [[nodiscard]] Path outcome(const Point& point) const { return results(point) += ".json"; }

  [[nodiscard]] Path task_script() const { return slurm() / "task.sh"; }

  // Leaves any other file among them.
  void remove_plots() const;

 private:
  [[nodiscard]] Path points() const { return path_ / "points"; }
  [[nodiscard]] Path manifest_file() const { return path_ / "sweep.json"; }

  void refuse_others_files() const;
  void resume(const Grid& grid);
  void clear() const;

  Path path_;
  Reuse reuse_;
  sim::Descriptor lock_;
  Manifest manifest_;
};

}  // namespace weir::sweep
