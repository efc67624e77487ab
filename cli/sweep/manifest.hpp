// sweep.json: which sweep a folder holds, so that another is not taken for it.
#pragma once

#include <map>

#include "cli/sweep/files.hpp"
#include "cli/sweep/grid.hpp"

namespace weir::sweep {

struct Manifest {
  std::string id;  // new with each fresh start
  Grid grid;
  std::map<std::string, std::string> inputs;  // hashes of Weir and of the files that the commands name

  static Manifest begin(const Grid& grid);

  // Refuses a file that is not a manifest.
  static Manifest load(const Path& file);
  [[nodiscard]] std::string text() const;

  // Takes the values that `asked` adds. Refuses any other difference, and names it.
  void extend(const Grid& asked);

  // Refuses an input that is no longer as it was.
  void check_inputs() const;
  void accept_inputs();
};

}  // namespace weir::sweep
