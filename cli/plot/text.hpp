// Anyone's text, made fit for a drawing or a page.
#pragma once

#include <string>
#include <string_view>

namespace weir::plot {

// For the content or a quoted attribute of XML or HTML. Control characters and bytes that are not UTF-8,
// which XML forbids, become U+FFFD.
std::string escaped(std::string_view text);

// The same replacements but no escapes, for a terminal.
std::string printable(std::string_view text);

// In pixels, for a font of `size` pixels. The viewer picks the font, so this is a generous guess.
double text_width(std::string_view text, double size);

// Cut, with an ellipsis, to at most `width` pixels.
std::string shortened(std::string_view text, double size, double width);

}  // namespace weir::plot
