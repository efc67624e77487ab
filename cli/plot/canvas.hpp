// What all charts are drawn with: the palette, text, lines, marks, titles and the legend.
#pragma once

#include "cli/plot/ruler.hpp"

namespace weir::plot {

// "#0072b2". The colours stay apart under the common kinds of colour blindness, and repeat after eight.
std::string_view colour_of(unsigned place);

inline constexpr std::string_view ink = "#1f2933", grey = "#5f6b76", faint = "#e3e7eb";
inline constexpr double margin = 16, font_size = 12;

enum class Anchor : std::uint8_t { start, middle, end };

struct Pen {
  std::string_view colour = ink;
  double width = 1;
  bool is_dashed = false;
  double opacity = 1;
};

struct Box {
  double left, top, width, height;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

// An entry of the legend. With neither a line nor a mark it shows a patch of the pen's colour.
struct Key {
  std::string label;
  Pen pen;
  bool has_line = false;
  std::optional<unsigned> mark;
};

class Canvas {
 public:
  // Draws the titles and the legend at the top.
  Canvas(double width, const std::string& title, const std::string& subtitle, const std::vector<Key>& keys);

  // The first height that is still free.
  [[nodiscard]] double top() const { return top_; }

  // `at.y` is the middle of the letters.
  void text(Point at, std::string_view words, Anchor anchor, std::string_view colour = grey);
  void upright_text(Point centre, std::string_view words);
  void line(Point from, Point to, const Pen& pen);
  void path(std::string_view steps, const Pen& pen);

  // A viewer shows `hint` under the pointer.
  void mark(Point at, unsigned shape, std::string_view colour, std::string_view hint = {});
  void patch(const Box& box, std::string_view colour, std::string_view hint = {});

  // Between these two, nothing is drawn outside `box`.
  void begin_clip(const Box& box);
  void end_clip();

  // Grid lines across `area`, with ticks and title below it. Returns the height at which they end.
  double horizontal_axis(const Box& area, const Ruler& ruler, const std::string& title);

  [[nodiscard]] std::string finish(double height) const;

 private:
  void heading(const std::string& words, double size, std::string_view attributes);
  void legend(const std::vector<Key>& keys);

  double width_, top_ = margin;
  std::string title_, body_;
};

}  // namespace weir::plot
