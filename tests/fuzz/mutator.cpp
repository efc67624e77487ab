// Most changes of a byte only make a text malformed. These keep it well formed, and so reach the simulation.
#include <cstdint>
#include <random>
#include <string>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

namespace {

using Random = std::mt19937_64;

// Small, or beside a power of two, or near the number that it replaces.
std::string number_like(std::uint64_t old, Random& random) {
  const std::uint64_t slip = random() % 3 - 1;
  switch (random() % 6) {
    case 0:
    case 1:
      return std::to_string(random() % 5);
    case 2:
      return std::to_string(old + slip);
    case 3:
      return std::to_string(random() % (2 * (old % 100'000) + 16));
    case 4:
      return std::to_string((1ULL << random() % 18) + slip);
    default:
      return std::to_string((random() % 2 == 0 ? 1 : -1) * (1ULL << random() % 64) + slip);
  }
}

// Numbers that must agree, such as the lengths of a collective, change together half of the time.
void change_number(std::string& text, Random& random) {
  constexpr const char* digits = "0123456789";
  const std::size_t inside = text.find_first_of(digits, random() % text.size());
  if (inside == text.npos) return;
  std::size_t at = text.find_last_not_of(digits, inside) + 1;
  const std::string old = text.substr(at, text.find_first_not_of(digits, at) - at);
  const std::string changed = number_like(std::strtoull(old.c_str(), nullptr, 10), random);
  const bool changes_all = old.size() > 1 && random() % 2 == 0;
  do {
    text.replace(at, old.size(), changed);
  } while (changes_all && (at = text.find(old, at + changed.size())) != text.npos);
}

std::size_t some_line(const std::string& text, Random& random) {
  return text.rfind('\n', random() % (text.size() + 1)) + 1;
}

// Removes, moves or repeats it. One for all ranks may come back for only one.
void change_line(std::string& text, Random& random) {
  const std::size_t start = some_line(text, random);
  std::string line = text.substr(start, text.find('\n', start) - start) + '\n';
  const std::uint64_t way = random() % 4;
  if (way < 2) text.erase(start, line.size());
  if (line.starts_with('*') && random() % 2 == 0) line[0] = static_cast<char>('0' + random() % 4);
  if (way > 0) text.insert(some_line(text, random), line);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  Random random(seed);
  const std::uint64_t way = random() % 4;
  if (way == 0 || size == 0) return LLVMFuzzerMutate(bytes, size, room);
  std::string text(bytes, bytes + size);
  (way == 1 ? change_line : change_number)(text, random);
  return text.copy(reinterpret_cast<char*>(bytes), room);
}
