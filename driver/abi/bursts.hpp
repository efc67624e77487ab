// One rank's recording: the compute that was charged before each of its calls. docs/compare.md has the
// format.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "driver/abi/journal.hpp"

namespace weir::abi {

inline constexpr std::uint32_t recording_format = 1;

// The time between one call into Weir and the next, under the next one's name.
struct Gap {
  std::string_view call;
  bool is_anchor = false;
  bool follows_empty_poll = false;  // with no anchor and no successful poll in between
  std::uint8_t digest = 0;          // of the arguments of all earlier anchors
  Picoseconds burst{};              // in whole nanoseconds, before host.compute_scale
};

enum class Token : std::uint8_t {
  quiet,   // a number of calls that are no anchors and have no burst
  burst,   // one such call with a burst
  anchor,  // with its digest and its burst
  name,    // of a call, before its first use
  end,     // never written
};

class GapWriter {
 public:
  static constexpr std::size_t longest_name = 47;
  static constexpr std::size_t most_bytes = 40 + longest_name;

  // Returns the end of what it wrote, which is at most most_bytes.
  std::byte* write(const Gap& gap, CallId id, std::byte* out) {
    const bool is_quiet = !gap.is_anchor && gap.burst == Picoseconds{};
    if (quiet_ > 0 && (!is_quiet || quiet_follows_ != gap.follows_empty_poll)) {
      out = put_head(std::exchange(quiet_, 0), Token::quiet, quiet_follows_, out);
    }
    if (is_quiet) {
      ++quiet_;
      quiet_follows_ = gap.follows_empty_poll;
      return out;
    }
    if (!std::exchange(is_named_[id], true)) {
      const Bytes name = as_bytes(std::span(gap.call.substr(0, longest_name)));
      out = std::ranges::copy(name, put(name.size(), put_head(id, Token::name, false, out))).out;
    }
    out = put_head(id, gap.is_anchor ? Token::anchor : Token::burst, gap.follows_empty_poll, out);
    if (gap.is_anchor) *out++ = std::byte{gap.digest};
    return put(gap.burst.count() / 1000, out);
  }

 private:
  static std::byte* put(std::uint64_t number, std::byte* out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<std::byte>(number | 0x80);
    *out++ = static_cast<std::byte>(number);
    return out;
  }

  static std::byte* put_head(std::uint64_t number, Token token, bool follows_empty_poll, std::byte* out) {
    return put(number << 3 | (follows_empty_poll ? 4 : 0) | static_cast<unsigned>(token), out);
  }

  std::uint64_t quiet_ = 0;
  bool quiet_follows_ = false;
  std::array<bool, most_call_names> is_named_{};
};

// Bytes that make no sense end the recording. A copy reads ahead without harm.
class GapReader {
 public:
  using Names = std::array<std::string_view, most_call_names>;

  GapReader() = default;
  GapReader(Bytes bytes, Names& names) : rest_(bytes), names_(&names) { skip_token(); }

  [[nodiscard]] Token token() const { return token_; }
  [[nodiscard]] const Gap& gap() const { return gap_; }

  void skip_gap() {
    if (token_ != Token::quiet || --quiet_ == 0) skip_token();
  }

  void skip_token() {
    do {
      read_token();
    } while (token_ == Token::name);
  }

 private:
  static constexpr std::uint64_t longest_burst = 1ULL << 50;

  void read_token() {
    token_ = Token::name;
    const std::uint64_t head = take(), number = head >> 3;
    const auto token = static_cast<Token>(head & 3);
    gap_ = {.is_anchor = token == Token::anchor, .follows_empty_poll = (head & 4) != 0};
    if (token == Token::quiet ? number == 0 : number >= most_call_names) token_ = Token::end;
    if (token_ == Token::end) return;

    if (token == Token::quiet) {
      quiet_ = number;
    } else if (token == Token::name) {
      const std::uint64_t length = take();
      const Bytes name = rest_.first(std::min<std::uint64_t>(length, rest_.size()));
      (*names_)[number] = {reinterpret_cast<const char*>(name.data()), name.size()};
      rest_ = rest_.subspan(name.size());
    } else {
      gap_.call = (*names_)[number];
      if (gap_.is_anchor) gap_.digest = take_byte();
      gap_.burst = std::chrono::nanoseconds(std::min(take(), longest_burst));
    }
    if (token_ != Token::end) token_ = token;
  }

  std::uint8_t take_byte() {
    if (rest_.empty()) {
      token_ = Token::end;
      return 0;
    }
    return std::to_integer<std::uint8_t>(std::exchange(rest_, rest_.subspan(1)).front());
  }

  std::uint64_t take() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = take_byte();
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  Bytes rest_;
  Names* names_ = nullptr;
  Token token_ = Token::end;
  Gap gap_;
  std::uint64_t quiet_ = 0;
};

}  // namespace weir::abi
