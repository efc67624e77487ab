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

// The same with an exclusive lock, which lasts until every copy of the descriptor is closed. Nothing if
// another still has it after `patience`.
std::optional<sim::Descriptor> lock(const Path& file, std::chrono::milliseconds patience = {});

Path own_program();

}  // namespace weir::sweep
