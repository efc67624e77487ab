#include "cli/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/plot/text.hpp"
#include "cli/report/wording.hpp"

namespace weir::report {
namespace {

using plot::escaped;

constexpr std::size_t open_rows = 14, most_rows = 500;

std::string data_address(std::string_view svg) {
  std::string address = "data:image/svg+xml,";
  for (const unsigned char byte : svg) {
    const bool is_safe =
        byte >= ' ' && byte < 127 && std::string_view("%#\"'&<>?").find(byte) == std::string::npos;
    address += is_safe ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return address;
}

std::string table_of(const Table& table, std::span<const Cells> rows) {
  const auto line = [&](const Cells& cells, std::string_view name) {
    std::string markup = "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i)
      markup += element(name, cells[i], i < table.text_columns ? "" : "number");
    return markup + "</tr>\n";
  };
  std::string markup =
      "<div class=\"scrolls\"><table><thead>" + line(table.heads, "th") + "</thead><tbody>\n";
  for (const Cells& row : rows.first(std::min(rows.size(), most_rows))) markup += line(row, "td");
  markup += "</tbody></table></div>\n";
  if (rows.size() > most_rows)
    markup += element("p", count_of(rows.size() - most_rows, "further row") + " not shown.", "note");
  return markup;
}

std::string folded(std::string_view title, const std::string& markup) {
  return "<details>" + element("summary", title) + markup + "</details>\n";
}

}  // namespace

std::string element(std::string_view name, std::string_view text, std::string_view style) {
  return fmt::format("<{0}{1}>{2}</{0}>", name, style.empty() ? "" : fmt::format(" class=\"{}\"", style),
                     escaped(text));
}

void Html::section(std::string_view title) {
  sections_.emplace_back(title);
  markup_ += fmt::format("\n<h2 id=\"part-{}\">{}</h2>\n", sections_.size(), escaped(title));
}

void Html::heading(std::string_view title) { markup_ += element("h3", title) + "\n"; }
void Html::paragraph(std::string_view text) { markup_ += element("p", text) + "\n"; }
void Html::note(std::string_view text) { markup_ += element("p", text, "note") + "\n"; }

void Html::point(std::string_view title, std::string_view text, std::string_view command) {
  markup_ += fmt::format("<div class=\"point\"><p>{} {}</p>{}</div>\n", element("strong", title),
                         escaped(text), command.empty() ? "" : element("pre", command));
}

void Html::table(const Table& table) {
  const std::span rows(table.rows);
  if (rows.empty()) return;
  const std::size_t open = rows.size() > open_rows + 6 ? open_rows : rows.size();
  markup_ += table_of(table, rows.first(open));
  if (open < rows.size())
    markup_ += folded(count_of(rows.size() - open, "more row"), table_of(table, rows.subspan(open)));
}

void Html::folded_table(std::string_view title, const Table& table) {
  if (!table.rows.empty()) markup_ += folded(title, table_of(table, table.rows));
}

void Html::figure(const Drawing& drawing, std::string_view text) {
  const std::string wide = drawing(full_width);
  markup_ += fmt::format("<figure><div class=\"wide\">{}</div><div class=\"narrow\">{}</div>", wide,
                         drawing(small_width));
  caption(text, wide);
}

void Html::small_figures(const std::vector<Drawing>& drawings) {
  markup_ += "<div class=\"gallery\">\n";
  for (const Drawing& drawing : drawings) {
    const std::string svg = drawing(small_width);
    markup_ += "<figure><div>" + svg + "</div>";
    caption("", svg);
  }
  markup_ += "</div>\n";
}

void Html::picture(std::string_view svg, std::string_view name) {
  markup_ += fmt::format(R"(<figure><div class="scrolls"><img alt="{}" src="{}"></div>)", escaped(name),
                         data_address(svg));
  caption("", svg);
}

void Html::caption(std::string_view text, std::string_view svg) {
  markup_ += fmt::format(
      "<figcaption>Figure {0}. {1} <a download=\"figure-{0}.svg\" href=\"{2}\">Save as SVG</a></figcaption>"
      "</figure>\n",
      ++figures_, escaped(text), data_address(svg));
}

std::string Html::contents() const {
  std::string links;
  for (std::size_t i = 0; i < sections_.size(); ++i)
    links += fmt::format("<a href=\"#part-{}\">{}</a>\n", i + 1, escaped(sections_[i]));
  return "<nav>" + links + "</nav>\n";
}

}  // namespace weir::report
