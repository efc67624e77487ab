#include "rtl-sim/traffic/goal_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace weir::traffic {
namespace {

bool is_digit(unsigned char each) { return std::isdigit(each) != 0; }

// A fraction is one token, so that an error can show all of it.
bool is_in_number(unsigned char each) { return is_digit(each) || each == '.'; }
bool is_in_word(unsigned char each) { return std::isalnum(each) != 0 || each == '_'; }
bool continues_character(unsigned char each) { return each >> 6 == 2; }

}  // namespace

bool Token::is(std::string_view keyword) const {
  return std::ranges::equal(text, keyword, {}, [](unsigned char each) { return std::tolower(each); });
}

Token Tokens::take() { return std::exchange(next_, scan()); }

void Tokens::skip(std::size_t bytes) {
  for (; bytes > 0; --bytes) {
    if (rest_.starts_with('\n') || (rest_.starts_with('\r') && !rest_.starts_with("\r\n"))) ++line_;
    rest_.remove_prefix(1);
  }
}

Token Tokens::scan() {
  using enum Token::Kind;
  while (!rest_.empty()) {
    const unsigned char first = rest_.front();
    if (std::isspace(first) != 0) {
      skip(1);
    } else if (first == '#' || rest_.starts_with("//")) {
      skip(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      const std::size_t close = rest_.find("*/", 2);
      if (close == std::string_view::npos) return {open_comment, std::exchange(rest_, {}), line_};
      skip(close + 2);
    } else {
      const bool is_number = is_digit(first) || (first == '-' && rest_.size() > 1 && is_digit(rest_[1]));
      const Token::Kind kind = is_number ? number : is_in_word(first) ? word : sign;
      const auto belongs = kind == number ? is_in_number : kind == word ? is_in_word : continues_character;
      const std::string_view text(rest_.begin(), std::find_if_not(rest_.begin() + 1, rest_.end(), belongs));
      rest_.remove_prefix(text.size());
      return {kind, text, line_};
    }
  }
  return {end, {}, line_};
}

}  // namespace weir::traffic
