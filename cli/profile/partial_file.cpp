#include "cli/profile/partial_file.hpp"

#include <utility>

namespace weir::profile {

PartialFile::PartialFile(std::filesystem::path name)
    : name_(std::move(name)), path_(name_.string() + ".partial"), file_(std::fopen(path_.c_str(), "we")) {
  if (file_ == nullptr) fail();
}

PartialFile::~PartialFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(path_.c_str());
}

void PartialFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void PartialFile::keep() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 || std::rename(path_.c_str(), name_.c_str()) != 0)
    fail();
}

void PartialFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + name_.string());
}

}  // namespace weir::profile
