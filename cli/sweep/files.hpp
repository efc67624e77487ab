// Files that a kill at any moment cannot leave half written, and locks that it cannot leave held.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "rtl-sim/time/descriptor.hpp"

namespace weir::sweep {

using Path = std::filesystem::path;

// Empty if there is no such file.
std::string read_text(const Path& file);

void replace_file(const Path& file, std::string_view text);

// Makes the file if need be. A program that this process starts does not inherit it.
sim::Descriptor open_to_append(const Path& file);

// A process that was just killed needs a moment to let go of its locks.
inline constexpr std::chrono::seconds time_to_die{2};

// Takes an exclusive lock, which lasts until every copy of the descriptor is closed. Returns 0 or the error,
// which is EWOULDBLOCK if another still has it after `patience`.
int take_lock(const sim::Descriptor& descriptor, std::chrono::milliseconds patience);

// Opens the file to append, and locks it. Nothing if another has it.
std::optional<sim::Descriptor> lock(const Path& file, std::chrono::milliseconds patience = {});

Path own_program();

// Whether this process's program is no longer at its path, as after a build.
bool is_own_program_gone();

}  // namespace weir::sweep
