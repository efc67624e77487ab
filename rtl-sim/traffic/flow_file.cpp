// A table of flows, as people and spreadsheets write one:
//
//   weir-flows 1
//   source, destination, bytes, start
//   0, 1, 4KiB, 1.5us
#include <algorithm>
#include <cctype>

#include "driver/abi/descriptors.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/topology/text_file.hpp"
#include "rtl-sim/traffic/files.hpp"

namespace weir::traffic {
namespace {

using sim::Line;
using sim::quote;

enum Column : std::uint8_t { source, destination, bytes, start };

// Each column's own name comes first.
const std::array<Words, 4> column_names{{{"source", "src", "from", "sender"},
                                         {"destination", "dst", "dest", "to", "receiver"},
                                         {"bytes", "size", "sizebytes", "sizeb"},
                                         {"start", "starttime", "time"}}};

constexpr std::size_t longest_line = 4096;

bool is_digit(char each) { return each >= '0' && each <= '9'; }
bool is_blank(char each) { return each == ' ' || each == '\t'; }
bool is_bare(std::string_view field) {
  return !field.empty() && (is_digit(field.back()) || field.back() == '.');
}
bool is_numeric(std::string_view field) { return !field.empty() && is_digit(field.front()); }

std::string_view unquoted(std::string_view field) {
  field = trimmed(field);
  const bool is_quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return is_quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

// A unit stays with what it follows, as in "4 KiB" and "start (us)".
void split_at_blanks(std::string_view text, bool joins_units, Words& fields) {
  fields.clear();
  for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), is_blank)) != text.end();) {
    const char* const end = std::find_if(at, text.end(), is_blank);
    const bool is_unit = joins_units && fields.size() > 2 && is_bare(fields.back()) && !is_digit(end[-1]) &&
                         std::string_view("0123456789+-.\"").find(*at) == std::string_view::npos;
    if (is_unit || (!fields.empty() && (*at == '(' || *at == '['))) {
      fields.back() = {fields.back().begin(), end};
    } else {
      fields.push_back(unquoted({at, end}));
    }
    at = end;
  }
}

std::size_t find_unquoted(std::string_view text, char wanted) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    is_quoted ^= text[at] == '"';
    if (text[at] == wanted && !is_quoted) return at;
  }
  return std::string_view::npos;
}

// A line has one kind of separator, so that "0 1 4,000" cannot pass for four fields. Each tab counts, and so
// can leave a cell empty, only in a table whose header is written that way. Returns false if the line has
// only blanks.
bool split_at_separators(std::string_view text, bool counts_tabs, Words& fields) {
  const std::string_view separators = counts_tabs ? "\t;," : ";,";
  const auto separator = std::ranges::find_if(
      separators, [&](char each) { return find_unquoted(text, each) != std::string_view::npos; });
  if (separator == separators.end()) return false;
  fields.clear();
  while (!text.empty()) {
    const std::string_view field = text.substr(0, find_unquoted(text, *separator));
    fields.push_back(unquoted(field));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return true;
}

bool ends_with_empty_cell(std::string_view text) {
  const std::size_t last = text.find_last_not_of(' ');
  return last != text.npos && std::string_view("\t;,").find(text[last]) != text.npos;
}

// As a spreadsheet writes it: titles with one tab between them, and not tabs that line columns up.
bool is_tabbed_header(std::string_view text) {
  text = trimmed(text);
  return std::ranges::count(text, '\t') >= 3 && text.find("\t\t") == std::string_view::npos &&
         text.find_first_of(";,") == std::string_view::npos &&
         !is_numeric(unquoted(text.substr(0, text.find('\t'))));
}

// At the start of a row it would pass for a comment, and the flow would be lost.
bool starts_with_cell_error(std::string_view text) {
  constexpr std::array errors{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

class FlowReader {
 public:
  explicit FlowReader(Rank most_ranks) : most_ranks_(most_ranks) {}

  void read(std::string_view content, Line& line) {
    const bool is_first = flows.empty() && !has_header_;
    if (is_first && content.starts_with("sep=")) return;  // a hint for Excel
    if (is_first) counts_tabs_ = is_tabbed_header(content);
    const bool has_cells = split_at_separators(content, counts_tabs_, line.words);
    if (!has_cells) {
      // A word is a column of its own, not a unit, if the header has room for it.
      split_at_blanks(content, !has_header_, line.words);
      if (has_header_ && line.words.size() > most_fields_) split_at_blanks(content, true, line.words);
    }
    if (line.words.empty()) return;
    if (is_first) {
      if (lower_case(line.words.front()).starts_with("weir-flows")) return read_version(line);
      if (std::ranges::none_of(line.words, is_numeric)) return read_header(line);
    }
    if (has_cells && line.words.size() < least_fields_ && ends_with_empty_cell(content))
      line.words.resize(least_fields_);  // and the error names its column
    // Between blanks nothing shows which field is missing.
    if (line.words.size() < (has_cells ? least_fields_ : most_fields_) || line.words.size() > most_fields_) {
      line.fail(fmt::format(
          "expected {} fields ({}), not {}; separate them all by blanks or all by commas", most_fields_,
          has_header_ ? "as the header has" : "source, destination, bytes, start", line.words.size()));
    }
    const auto field = [&](Column column, auto parse) {
      try {
        return parse(line.words[places_[column]]);
      } catch (const std::invalid_argument& error) {
        line.fail(fmt::format("{}: {}", column_names[column].front(), error.what()));
      }
    };
    const auto rank = [&](std::string_view text) { return parse_rank(text); };
    flows.push_back({field(source, rank), field(destination, rank), field(bytes, parse_bytes),
                     field(start, [&](std::string_view text) { return parse_start(text); })});
  }

  Flows flows;

 private:
  // A spreadsheet keeps both words in one cell.
  static void read_version(Line& line) {
    if (line.words.size() == 1) split_at_blanks(line.words.front(), false, line.words);
    if (!line.is_header("weir-flows")) line.fail("expected the version line 'weir-flows 1'");
  }

  void read_header(const Line& line) {
    std::array<std::optional<std::size_t>, 4> found;
    for (std::size_t place = 0; place < line.words.size(); ++place) {
      const std::optional<Column> column = column_named(line.words[place]);
      if (column && std::exchange(found[*column], place)) {
        line.fail(fmt::format("two columns give the {}", column_names[*column].front()));
      }
    }
    for (const Column column : {source, destination, bytes, start}) {
      if (!found[column]) {
        line.fail(
            fmt::format("this is no flow, and as a header it names no '{}' column; a comment starts with #",
                        column_names[column].front()));
      }
      places_[column] = *found[column];
    }
    has_header_ = true;
    least_fields_ = std::ranges::max(places_) + 1;
    most_fields_ = line.words.size();
  }

  // The start's name may end in the unit of its bare numbers.
  std::optional<Column> column_named(std::string_view title) {
    std::string name = lower_case(title);
    std::erase_if(name, [](unsigned char each) { return each < 128 && std::isalnum(each) == 0; });
    for (const Column column : {source, destination, bytes, start}) {
      for (const std::string_view known : column_names[column]) {
        if (!name.starts_with(known)) continue;
        const std::string unit = name.substr(known.size());
        if (unit.empty()) return column;
        if (column != start ||
            std::ranges::count(Words{"ps", "ns", "us", "\u00b5s", "ms", "s", "seconds"}, unit) == 0)
          continue;
        start_unit_ = unit == "seconds" ? "s" : unit;
        return column;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Rank parse_rank(std::string_view text) const {
    const Rank rank = parse_count(text, 0, max_hosts - 1);
    if (rank >= most_ranks_) refuse("there is no rank {} with -n {}", rank, most_ranks_);
    return rank;
  }

  static std::uint64_t parse_bytes(std::string_view text) {
    if (text.ends_with(".000"))
      refuse("{} could be thousands or decimals; write it without a point", quote(text));
    const std::uint64_t size = parse_size(text);
    if (size > abi::max_length) refuse("{} is too long; a flow has less than 1 TiB", quote(text));
    return size;
  }

  [[nodiscard]] Picoseconds parse_start(std::string_view text) const {
    if (is_bare(text) && !start_unit_.empty())
      return parse_time(std::string(text) + start_unit_, {}, longest_time);
    if (is_numeric(text) && text.find_first_not_of("0.") == std::string_view::npos) return {};
    return parse_time(text, {}, longest_time);
  }

  Rank most_ranks_;
  bool has_header_ = false, counts_tabs_ = false;
  std::array<std::size_t, 4> places_{0, 1, 2, 3};  // by column
  std::size_t least_fields_ = 4, most_fields_ = 4;
  std::string start_unit_;
};

}  // namespace

Flows parse_flows(const std::string& path, std::string_view text, Rank most_ranks) {
  FlowReader reader(most_ranks);
  for (Line line{path, 1}; !text.empty(); ++line.number) {
    if (starts_with_cell_error(text)) line.fail("the first field is a spreadsheet's error, not a value");
    const std::string_view content = sim::take_line(text);
    if (content.size() > longest_line) line.fail(fmt::format("a line has at most {} bytes", longest_line));
    reader.read(content, line);
  }
  if (reader.flows.empty()) refuse("{}: has no flows; a line such as '0 1 4KiB 0' is one", path);
  return std::move(reader.flows);
}

}  // namespace weir::traffic
