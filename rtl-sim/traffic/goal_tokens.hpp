// The words, numbers and signs of a GOAL file, without its comments.
#pragma once

#include <cstdint>
#include <string_view>

namespace weir::traffic {

struct Token {
  enum class Kind : std::uint8_t { word, number, sign, open_comment, end };

  // `keyword` is in lower case; the token may be in any.
  [[nodiscard]] bool is(std::string_view keyword) const;

  Kind kind;
  std::string_view text;
  std::uint32_t line;
};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text), next_(scan()) {}

  [[nodiscard]] const Token& peek() const { return next_; }
  Token take();

 private:
  Token scan();
  void skip(std::size_t bytes);

  std::string_view rest_;
  std::uint32_t line_ = 1;
  Token next_;
};

}  // namespace weir::traffic
