#include "cli/plot/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/plot/text.hpp"

namespace weir::plot {
namespace {

constexpr double row_height = 19;
constexpr double middle_to_baseline = 0.35;  // in ems

std::string hinted(std::string_view element, std::string_view attributes, std::string_view hint) {
  if (hint.empty()) return fmt::format("<{} {}/>\n", element, attributes);
  return fmt::format("<{0} {1}><title>{2}</title></{0}>\n", element, attributes, escaped(hint));
}

}  // namespace

// Okabe and Ito's, with a wine red in place of their yellow, which is lost on white.
std::string_view colour_of(unsigned place) {
  constexpr std::array<std::string_view, 8> palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                    "#e69f00", "#56b4e9", "#882255", "#222222"};
  return palette[place % palette.size()];
}

Canvas::Canvas(double width, const std::string& title, const std::string& subtitle,
               const std::vector<Key>& keys)
    : width_(width), title_(title) {
  heading(title, 15, fmt::format(R"(font-weight="bold" fill="{}")", ink));
  heading(subtitle, font_size, fmt::format(R"(fill="{}")", grey));
  legend(keys);
  top_ += 10;
}

// Breaks at spaces.
void Canvas::heading(const std::string& words, double size, std::string_view attributes) {
  const double room = width_ - 2 * margin;
  for (std::string_view rest = words; !rest.empty(); top_ += size * 1.4) {
    std::size_t end = rest.find(' ');
    while (end != std::string_view::npos) {
      const std::size_t next = rest.find(' ', end + 1);
      if (text_width(rest.substr(0, next), size) > room) break;
      end = next;
    }
    body_ +=
        fmt::format("<text x=\"{}\" y=\"{:.1f}\" font-size=\"{}\" {}>{}</text>\n", margin, top_ + size * 0.85,
                    size, attributes, escaped(shortened(rest.substr(0, end), size, room)));
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
  }
}

void Canvas::legend(const std::vector<Key>& keys) {
  if (keys.empty()) return;
  constexpr double gap = 6;
  double left = margin;
  top_ += 4;
  for (const Key& key : keys) {
    const double sample = key.has_line ? 24 : 12;
    const std::string label = shortened(key.label, font_size, width_ - 2 * margin - sample - gap);
    const double width = sample + gap + text_width(label, font_size);
    if (left > margin && left + width > width_ - margin) {
      left = margin;
      top_ += row_height;
    }
    const double middle = top_ + row_height / 2;
    if (key.has_line) line({left, middle}, {left + sample, middle}, key.pen);
    if (key.mark) mark({left + sample / 2, middle}, *key.mark, key.pen.colour);
    if (!key.has_line && !key.mark) patch({left, middle - sample / 2, sample, sample}, key.pen.colour);
    text({left + sample + gap, middle}, label, Anchor::start, ink);
    left += width + 14;
  }
  top_ += row_height;
}

void Canvas::text(Point at, std::string_view words, Anchor anchor, std::string_view colour) {
  if (words.empty()) return;
  constexpr std::array anchors{"start", "middle", "end"};
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n", at.x,
                       at.y + font_size * middle_to_baseline, anchors.at(static_cast<std::size_t>(anchor)),
                       colour, escaped(words));
}

void Canvas::upright_text(Point centre, std::string_view words) {
  body_ += fmt::format("<g transform=\"translate({:.1f} {:.1f}) rotate(-90)\">", centre.x, centre.y);
  text({0, 0}, words, Anchor::middle, ink);
  body_ += "</g>\n";
}

void Canvas::line(Point from, Point to, const Pen& pen) {
  path(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y), pen);
}

void Canvas::path(std::string_view steps, const Pen& pen) {
  if (steps.empty()) return;
  body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"{}{}/>\n", steps,
                       pen.colour, pen.width, pen.is_dashed ? R"( stroke-dasharray="6 4")" : "",
                       pen.opacity < 1 ? fmt::format(R"( stroke-opacity="{:.2f}")", pen.opacity) : "");
}

// The shapes tell series apart without colour. There are five, so 40 series differ in one or the other.
void Canvas::mark(Point at, unsigned shape, std::string_view colour, std::string_view hint) {
  constexpr std::array shapes{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3.6-3.6h7.2v7.2h-7.2z",
                              "m0-4.5l4.2 7.3h-8.4z", "m0-4.4l4.4 4.4l-4.4 4.4l-4.4-4.4z",
                              "m0 4.5l4.2-7.3h-8.4z"};
  body_ += hinted(
      "path",
      fmt::format(R"(d="M{:.1f} {:.1f}{}" fill="{}")", at.x, at.y, shapes[shape % shapes.size()], colour),
      hint);
}

void Canvas::patch(const Box& box, std::string_view colour, std::string_view hint) {
  body_ += hinted("rect",
                  fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}")", box.left,
                              box.top, box.width, box.height, colour),
                  hint);
}

// An inner drawing clips as a clip path would, and needs no id.
void Canvas::begin_clip(const Box& box) {
  body_ += fmt::format(
      "<svg x=\"{0:.1f}\" y=\"{1:.1f}\" width=\"{2:.1f}\" height=\"{3:.1f}\" "
      "viewBox=\"{0:.1f} {1:.1f} {2:.1f} {3:.1f}\" overflow=\"hidden\">\n",
      box.left, box.top, box.width, box.height);
}

void Canvas::end_clip() { body_ += "</svg>\n"; }

double Canvas::horizontal_axis(const Box& area, const Ruler& ruler, const std::string& title) {
  double free_from = 0;
  for (const Tick& tick : ruler.ticks(area.width / 58)) {
    const double x = area.left + area.width * ruler.place(tick.value);
    const double half = text_width(tick.label, font_size) / 2;
    line({x, area.top}, {x, area.bottom() + 4}, {faint});
    if (x - half < free_from) continue;
    text({std::min(x, width_ - half - 2), area.bottom() + 14}, tick.label, Anchor::middle);
    free_from = x + half + 6;
  }
  const std::string words = shortened(title, font_size, width_ - margin);
  const double half = (text_width(words, font_size) + margin) / 2;
  text({std::max(half, std::min(area.left + area.width / 2, width_ - half)), area.bottom() + 34}, words,
       Anchor::middle, ink);
  return area.bottom() + (title.empty() ? 22 : 42);
}

std::string Canvas::finish(double height) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
      "{1:.0f}\" "
      "role=\"img\" aria-label=\"{2}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{3}\" "
      "stroke-linejoin=\"round\">\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{4}</svg>\n",
      width_, height + margin / 2, escaped(title_), font_size, body_);
}

}  // namespace weir::plot
