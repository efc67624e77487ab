#include "driver/clock/replayer.hpp"

#include <cinttypes>
#include <cstdio>

namespace weir::driver {
namespace {

using abi::Token;

bool is_between_anchors(const abi::GapReader& reader) {
  return reader.token() == Token::quiet || reader.token() == Token::burst;
}

bool is_in_loop(const abi::GapReader& reader) {
  return is_between_anchors(reader) && reader.gap().follows_empty_poll;
}

// A program may wait only if its test has failed, so this anchor may be missing on either side.
bool is_wait(const abi::Gap& gap) { return gap.is_anchor && gap.call.starts_with("MPI_Wait"); }

bool is_at_wait(const abi::GapReader& reader) {
  return reader.token() == Token::anchor && is_wait(reader.gap());
}

bool comes_to_wait(abi::GapReader reader, std::string_view call) {
  while (is_between_anchors(reader)) reader.skip_token();
  return is_at_wait(reader) && reader.gap().call == call;
}

// Tests of several requests, one each, look like a loop. But all of them are made, whichever succeed.
bool is_row_of_tests(abi::GapReader reader, const abi::Gap& measured) {
  if (!measured.call.starts_with("MPI_Test")) return false;
  while (is_in_loop(reader)) reader.skip_token();
  return reader.token() == Token::anchor;
}

// Calls with no work, the last of which is an empty poll: the recorded polling goes on after them.
bool leads_into_loop(abi::GapReader reader) {
  if (reader.token() != Token::quiet) return false;
  reader.skip_token();
  return reader.gap().follows_empty_poll;
}

int width(std::string_view text) { return static_cast<int>(text.size()); }

}  // namespace

Picoseconds Replayer::burst_for(const abi::Gap& measured, abi::ReplayReport& report) {
  if (report.has_diverged) return measured.burst;
  Match match;
  if (!measured.is_anchor) {
    match = match_between_anchors(measured);
  } else if (is_wait(measured) && !comes_to_wait(recorded_, measured.call)) {
    match = {.is_realigned = true, .is_moved = true};
  } else if (!match_anchor(measured, match, report)) {
    report.has_diverged = true;
    return measured.burst;
  }
  weigh_fit(measured, match, report);
  return match.burst;
}

// Where every call got its own gap, only the polls' answers have changed, and a difference is noise.
void Replayer::weigh_fit(const abi::Gap& measured, const Match& match, abi::ReplayReport& report) {
  if (match.is_realigned) {
    report.is_realigned = true;
    // Two measurements of the same work differ, but not by this much.
    const auto [less, more] = std::minmax(match.burst, measured.burst);
    if (more > 2 * less) pending_ = std::min(pending_ + (more - less), abi::end_of_time);
  }
  has_moved_ = has_moved_ || match.is_moved;
  if (!measured.is_anchor) return;
  if (has_moved_) report.misfit = std::min(report.misfit + pending_, abi::end_of_time);
  pending_ = {};
  has_moved_ = false;
}

Replayer::Match Replayer::match_between_anchors(const abi::Gap& measured) {
  Match match;
  if (!measured.follows_empty_poll && recorded_.gap().follows_empty_poll) {  // the loop has ended sooner
    if (is_at_wait(recorded_)) {
      pass_token(match);
    } else if (!is_loop_working() && !is_row_of_tests(recorded_, measured)) {
      while (is_in_loop(recorded_)) pass_token(match);
    }
  }

  // A loop that lasts longer must not take the work that came after it, unless that is the loop's own.
  const abi::Gap& gap = recorded_.gap();
  const bool fits =
      recorded_.token() == Token::quiet || (recorded_.token() == Token::burst && gap.call == measured.call);
  const bool outlasts = measured.follows_empty_poll && !gap.follows_empty_poll && calls_since_work_ >= near &&
                        !leads_into_loop(recorded_);
  if (!fits || outlasts) return {.burst = match.burst, .is_realigned = true, .is_moved = true};

  const bool is_loops_work =
      gap.burst > Picoseconds{} && (gap.follows_empty_poll || measured.follows_empty_poll);
  calls_since_work_ = is_loops_work ? 0 : std::min(calls_since_work_ + 1, near);
  take_gap(measured, match);
  return match;
}

bool Replayer::match_anchor(const abi::Gap& measured, Match& match, abi::ReplayReport& report) {
  while (is_between_anchors(recorded_) || (is_at_wait(recorded_) && !is_wait(measured))) pass_token(match);
  const abi::Gap& gap = recorded_.gap();
  auto& text = report.divergence.characters;
  const bool has_ended = recorded_.token() == Token::end;
  if (!has_ended && gap.digest != measured.digest) {
    std::snprintf(text.data(), text.size(),
                  "its call %" PRIu64 ", %.*s, had another size, peer or tag than in the recording", anchors_,
                  width(last_anchor_), last_anchor_.data());
    return false;
  }
  ++anchors_;
  if (has_ended || gap.call != measured.call) {
    const std::string_view recorded = has_ended ? "ended" : gap.call;
    std::snprintf(text.data(), text.size(), "its call %" PRIu64 " was %.*s, where the recording has %.*s",
                  anchors_, width(measured.call), measured.call.data(), width(recorded), recorded.data());
    return false;
  }
  last_anchor_ = gap.call;
  calls_since_work_ = near;
  take_gap(measured, match);
  return true;
}

void Replayer::take_gap(const abi::Gap& measured, Match& match) {
  const abi::Gap& gap = recorded_.gap();
  match.burst += gap.burst;
  match.is_realigned = match.is_realigned || gap.follows_empty_poll != measured.follows_empty_poll;
  recorded_.skip_gap();
}

void Replayer::pass_token(Match& match) {
  match = {.burst = std::min(match.burst + recorded_.gap().burst, abi::end_of_time),
           .is_realigned = true,
           .is_moved = true};
  recorded_.skip_token();
}

bool Replayer::is_loop_working() const {
  abi::GapReader ahead = recorded_;
  for (unsigned calls = 0; calls < near && is_in_loop(ahead); ++calls, ahead.skip_gap()) {
    if (ahead.token() == Token::burst) return true;
  }
  return calls_since_work_ < near;
}

}  // namespace weir::driver
