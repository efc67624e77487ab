#include "cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

constexpr std::chrono::seconds long_run{3};

constexpr std::string_view save_cursor = "\0337";
constexpr std::string_view restore_cursor = "\0338";
constexpr std::string_view make_room_below = "\033D\033M";
constexpr std::string_view erase_below = "\033[J";
constexpr std::string_view scroll_all_rows = "\033[r";

// Zero rows unless stderr is a terminal that can move its cursor and has us in its foreground.
winsize terminal_size() {
  const char* kind = std::getenv("TERM");
  winsize size{};
  if (kind != nullptr && std::string_view(kind) != "dumb" && tcgetpgrp(STDERR_FILENO) == getpgrp()) {
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  }
  return size;
}

// One write, so that no rank's output lands while the cursor is away.
void draw(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

ProgressLine::~ProgressLine() {
  if (row_ != 0) draw(fmt::format("{}{}{}{}", save_cursor, scroll_all_rows, restore_cursor, erase_below));
}

void ProgressLine::show(Picoseconds simulated) {
  const auto wall = std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - started_);
  if (wall < long_run) return;
  const winsize size = terminal_size();
  if (size.ws_row < 3) return;
  if (size.ws_row != row_) {
    row_ = size.ws_row;
    draw(fmt::format("{}{}{}\033[1;{}r{}", erase_below, make_room_below, save_cursor, row_ - 1,
                     restore_cursor));
  }
  const std::string line =
      fmt::format("weir: {} simulated after {} s of wall-clock time", readable_time(simulated), wall.count());
  draw(fmt::format("{}\033[{};1H{:.{}}\033[K{}", save_cursor, row_, line, size.ws_col, restore_cursor));
}

}  // namespace weir::cli
