// The body of a page. All that it is given is plain text, except drawings, so no name can become markup.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace weir::report {

using Cells = std::vector<std::string>;

struct Table {
  Cells heads;
  std::size_t text_columns = 1;  // at the left; the others hold figures
  std::vector<Cells> rows;
};

// Gives the SVG of a figure that is so many pixels wide.
using Drawing = std::function<std::string(double width)>;

inline constexpr double full_width = 720, small_width = 352;

class Html {
 public:
  void section(std::string_view title);
  void heading(std::string_view title);
  void paragraph(std::string_view text);
  void note(std::string_view text);

  // `command` is left out if it is empty.
  void point(std::string_view title, std::string_view text, std::string_view command = "");

  // Past a few rows, the reader must unfold the rest.
  void table(const Table& table);
  void folded_table(std::string_view title, const Table& table);

  // Drawn twice, so that its letters keep their size on a phone.
  void figure(const Drawing& drawing, std::string_view caption = "");

  template <class Chart>
  void chart(Chart chart, std::string_view caption = "") {
    figure(
        [&](double width) {
          chart.width = width;
          return svg(chart);
        },
        caption);
  }

  // Side by side, where there is room.
  void small_figures(const std::vector<Drawing>& drawings);

  // An SVG file from the folder. As an image it can run no script and fetch nothing, whatever it holds.
  void picture(std::string_view svg, std::string_view name);

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] std::string contents() const;

 private:
  void caption(std::string_view text, std::string_view svg);

  std::string markup_;
  Cells sections_;
  unsigned figures_ = 0;
};

// <name class="style">text</name>
std::string element(std::string_view name, std::string_view text, std::string_view style = "");

}  // namespace weir::report
