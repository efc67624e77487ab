#include "rtl-sim/platform/fields.hpp"

#include <fmt/format.h>

#include "rtl-sim/platform/quantities.hpp"

namespace weir::platform {
namespace {

namespace fs = std::filesystem;

template <class Type, class Parse, class Show>
Field field(const Member<Type>& member, std::string unit, std::string valid, Parse parse, Show show) {
  return {std::move(unit), std::move(valid),
          [=](Platform& platform, std::string_view text, const fs::path&) { member(platform) = parse(text); },
          [=](const Platform& platform) { return Value(show(member(platform))); }};
}

template <class Type, class Bound, class Parse, class Show>
Field ranged(const Member<Type>& member, std::string unit, Bound least, Bound most, Parse parse, Show show) {
  return field(
      member, std::move(unit), fmt::format("{} to {}", show(least), show(most)),
      [=](std::string_view text) { return parse(text, least, most); }, show);
}

std::uint64_t widened(std::uint64_t number) { return number; }

std::vector<unsigned> parse_sides(std::string_view text) {
  std::string list = lower_case(trimmed(text));
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<unsigned> numbers;
  if (trimmed(list).empty()) return numbers;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = list.find_first_of("x,", start);
    numbers.push_back(reading(fmt::format("'{}' is not a shape such as 4x4x2", text),
                              [&] { return parse_count(list.substr(start, end - start), 1, max_ranks); }));
  }
  return numbers;
}

}  // namespace

Field count(const Member<unsigned>& member, std::string unit, unsigned least, unsigned most) {
  return ranged(member, std::move(unit), least, most, parse_count, widened);
}

Field long_count(const Member<std::uint64_t>& member, std::string unit, std::uint64_t least,
                 std::uint64_t most) {
  return ranged(member, std::move(unit), least, most, parse_count, widened);
}

Field size(const Member<std::uint64_t>& member, std::uint64_t least, std::uint64_t most) {
  const auto parse = [](std::string_view text, std::uint64_t from, std::uint64_t to) {
    return parse_count(std::to_string(parse_size(text)), from, to);
  };
  return ranged(member, "bytes", least, most, parse, widened);
}

Field factor(const Member<double>& member, double least, double most) {
  return ranged(member, "factor", least, most, parse_number, [](double number) { return number; });
}

Field duration(const Member<Picoseconds>& member, Picoseconds least, Picoseconds most) {
  return ranged(member, "time", least, most, parse_time, format_time);
}

Field bandwidth(const Member<double>& member, double least, double most) {
  return ranged(member, "bandwidth", least, most, parse_bandwidth, format_bandwidth);
}

Field sides(const Member<std::vector<unsigned>>& member) {
  return field(member, "shape", "counts, as in 4x4x2, or empty", parse_sides,
               [](const std::vector<unsigned>& numbers) { return fmt::to_string(fmt::join(numbers, "x")); });
}

Field file(const Member<std::string>& member) {
  const auto set = [=](Platform& platform, std::string_view text, const fs::path& folder) {
    member(platform) = text.empty() ? "" : fs::absolute(folder / text).string();
  };
  return {"file", "a file that exists, or empty", set,
          [=](const Platform& platform) { return Value(member(platform)); }};
}

Field text(const Member<std::string>& member, std::string valid, std::size_t longest) {
  const auto read = [=](std::string_view given) {
    if (given.size() > longest) refuse("has more than {} characters", longest);
    return given;
  };
  return field(member, "text", std::move(valid), read, [](const std::string& held) { return held; });
}

Field subset(const Member<unsigned>& member, const Words& choices) {
  const auto parse = [=](std::string_view text) {
    constexpr std::string_view between = ", \t\r\n[]'\"";  // a TOML or JSON array reads as a list does
    unsigned mask = 0;
    for (std::size_t start = 0, end = 0; (start = text.find_first_not_of(between, end)) != text.npos;) {
      end = text.find_first_of(between, start);
      mask |= 1U << choose(text.substr(start, end - start), choices);
    }
    return mask;
  };
  const auto show = [=](unsigned mask) {
    Words chosen;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if ((mask >> i & 1) != 0) chosen.push_back(choices[i]);
    }
    return listed(chosen);
  };
  return field(member, "list", "any of " + listed(choices), parse, show);
}

template <class Enumeration>
Field choice(const Member<Enumeration>& member, const Words& choices) {
  return field(
      member, "choice", listed(choices),
      [=](std::string_view text) { return static_cast<Enumeration>(choose(text, choices)); },
      [=](Enumeration kind) { return std::string(choices[static_cast<std::size_t>(kind)]); });
}

template Field choice(const Member<TopologyKind>&, const Words&);
template Field choice(const Member<congestion::SchemeKind>&, const Words&);
template Field choice(const Member<Engine>&, const Words&);

}  // namespace weir::platform
