#include "rtl-sim/design/cache.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <boost/uuid/detail/sha1.hpp>
#include <cstring>
#include <fstream>
#include <sstream>

namespace weir::design {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& file) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, file.string(), std::strerror(errno)));
}

}  // namespace

std::string contents(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) fail("read", file);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

void write_file(const fs::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << text << std::flush)) fail("write", file);
}

std::string digest(std::string_view text) {
  boost::uuids::detail::sha1 hash;
  hash.process_bytes(text.data(), text.size());
  boost::uuids::detail::sha1::digest_type words;
  hash.get_digest(words);
  return fmt::format("{:08x}", fmt::join(words, ""));
}

fs::path cache_folder() {
  const std::array<std::pair<const char*, const char*>, 3> places{
      {{"WEIR_CACHE", ""}, {"XDG_CACHE_HOME", "weir"}, {"HOME", ".cache/weir"}}};
  for (const auto& [variable, below] : places) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != 0) return fs::absolute(value) / below;
  }
  throw std::invalid_argument("there is no HOME for Weir's cache; set WEIR_CACHE to a folder");
}

fs::path cached(std::string_view kind, std::string_view inputs, const Make& make) {
  fs::path folder = cache_folder() / kind / digest(inputs);
  std::error_code ignored;
  if (fs::exists(folder, ignored)) return folder;

  fs::create_directories(folder.parent_path(), ignored);
  const fs::path lock_file = folder.string() + ".lock", partial = folder.string() + ".partial";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen(lock_file.c_str(), "ae"),
                                                             std::fclose);
  if (lock == nullptr || flock(fileno(lock.get()), LOCK_EX) != 0)
    fail("use the cache, which WEIR_CACHE moves, at", folder.parent_path());
  if (fs::exists(folder)) return folder;

  fs::remove_all(partial);
  fs::create_directory(partial);
  make(partial);
  fs::rename(partial, folder);
  return folder;
}

}  // namespace weir::design
