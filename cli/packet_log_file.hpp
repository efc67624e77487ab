// The file that --packet-log names.
#pragma once

#include <cstdio>
#include <cstring>
#include <memory>

#include "cli/run_options.hpp"
#include "cli/streams.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

inline void add_packet_log_option(Command& command, RunOptions& run) {
  command.option("--packet-log", "FILE", "Writes a decoded line for each packet on each link",
                 [&](const auto& text) { run.packet_log = text; });
}

// Null without the option. An earlier log is replaced only with --overwrite.
inline std::shared_ptr<std::FILE> open_packet_log(const RunOptions& options) {
  if (options.packet_log.empty()) return nullptr;
  const bool is_kept = !options.overwrite && std::filesystem::is_regular_file(options.packet_log);
  if (is_kept)
    refuse("--packet-log: '{}' exists; name another file, or add --overwrite", options.packet_log.string());
  std::FILE* file = std::fopen(options.packet_log.c_str(), "we");
  if (file == nullptr)
    refuse("--packet-log: cannot write '{}': {}", options.packet_log.string(), std::strerror(errno));
  outlive_readers();
  return {file, std::fclose};
}

// Its last lines are written only now.
inline void flush_packet_log(std::FILE* file, launch::Outcome& outcome) {
  if (file == nullptr || (std::fflush(file) == 0 && std::ferror(file) == 0) || outcome.exit_status != 0)
    return;
  outcome.exit_status = 1;
  outcome.cause = "cannot write the packet log; is its disk full, or its reader gone?";
}

}  // namespace weir::cli
