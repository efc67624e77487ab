// Things that are slow to make, kept under the hash of all that they are made from.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace weir::design {

// Both throw std::runtime_error.
std::string contents(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view text);

// As sha1sum prints it.
std::string digest(std::string_view text);

// $WEIR_CACHE, or else `weir` in $XDG_CACHE_HOME or in ~/.cache.
std::filesystem::path cache_folder();

using Make = std::function<void(const std::filesystem::path& folder)>;

// The folder KIND/digest(inputs) of the cache. If there is none, `make` fills an empty folder, which gets
// that name only when it is whole. Others who want it meanwhile wait.
std::filesystem::path cached(std::string_view kind, std::string_view inputs, const Make& make);

}  // namespace weir::design
