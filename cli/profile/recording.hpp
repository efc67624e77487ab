// The file that keeps all ranks' compute bursts. docs/compare.md has its format.
#pragma once

#include <string>
#include <vector>

#include "cli/profile/partial_file.hpp"
#include "driver/abi/units.hpp"

namespace weir::profile {

class RecordingWriter {
 public:
  RecordingWriter(const std::filesystem::path& file, Rank ranks);

  void add(Rank rank, Bytes bytes);
  void keep();

 private:
  void write(std::string_view bytes);

  PartialFile file_;
  std::uint64_t checksum_ = 0;
};

// The bytes of each rank. Refuses a file that is not a whole recording of this format.
std::vector<std::string> read_recording(const std::filesystem::path& file);

}  // namespace weir::profile
