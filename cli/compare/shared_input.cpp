#include "cli/compare/shared_input.hpp"

#include <fcntl.h>

#include <array>
#include <climits>

namespace weir::cli {
namespace {

constexpr const char* cannot_keep = "cannot keep a copy of the standard input";

// Reading a terminal from the background would stop the process.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

SharedInput::SharedInput(const std::filesystem::path& file)
    : has_ended_(fcntl(STDIN_FILENO, F_GETFD) < 0),
      copy_(sim::checked(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), cannot_keep)) {}

// The read end stays open here too, so a run that ends raises no SIGPIPE.
void SharedInput::rewind() {
  std::array<int, 2> ends{};
  sim::checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  read_end_ = sim::Descriptor(ends[0]);
  write_end_ = sim::Descriptor(ends[1]);
  passed_ = 0;
  if (has_ended_ && kept_ == 0) write_end_ = {};
}

void SharedInput::connect() {
  write_end_ = {};
  dup2(read_end_.get(), STDIN_FILENO);
}

pollfd SharedInput::awaited() const {
  if (passed_ < kept_) return {write_end_.get(), POLLOUT, 0};
  return {has_ended_ || is_in_background() ? -1 : STDIN_FILENO, POLLIN, 0};
}

void SharedInput::pass_on() {
  std::array<char, PIPE_BUF> bytes;  // which a pipe with room takes at once
  if (passed_ < kept_) {
    const int count = sim::checked(pread(copy_.get(), bytes.data(), bytes.size(), passed_), cannot_keep);
    passed_ +=
        sim::checked(write(write_end_.get(), bytes.data(), count), "cannot pass on the standard input");
  } else if (const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size()); count > 0) {
    for (ssize_t done = 0; done < count;) {
      done += sim::checked(write(copy_.get(), bytes.data() + done, count - done), cannot_keep);
    }
    kept_ += count;
  } else {
    has_ended_ = count == 0 || (errno != EAGAIN && errno != EINTR);
  }
  if (has_ended_ && passed_ == kept_) write_end_ = {};
}

}  // namespace weir::cli
