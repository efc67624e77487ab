// Where Weir's own files are. The build tree and an installed Weir have one layout, and either may be moved.
#pragma once

#include <filesystem>
#include <stdexcept>

namespace weir {

// Holds bin/, include/, lib/, libexec/ and share/. Test programs are one level further down, in tests/bin/.
inline std::filesystem::path weir_root() {
  const std::filesystem::path above =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  for (const auto& root : {above, above.parent_path()}) {
    if (exists(root / "share/weir")) return root;
  }
  throw std::invalid_argument("cannot find " + (above / "share/weir").string() +
                              ": link to this program, and do not copy it out of its folder");
}

// The sources that Weir reads as it runs, by their paths in the checkout. cmake/Data.cmake lists them.
// It may be read-only.
inline std::filesystem::path data_folder() { return weir_root() / "share/weir"; }

}  // namespace weir
