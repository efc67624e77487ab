// A report: its verdict and all that follows, and the three forms in which it is written.
#pragma once

#include <cstdint>

#include "cli/report/html.hpp"
#include "cli/report/wording.hpp"

namespace weir::report {

enum class Outcome : std::uint8_t { gain, loss, mixed, even, not_shown, not_compared, incomplete };

std::string name_of(Outcome outcome);

struct Figure {
  std::string name, label;  // for JSON, and for people
  plot::Unit unit;
  cli::Estimate estimate;
};

struct Finding {
  std::string title, text, command;
};

struct Verdict {
  Outcome outcome = Outcome::not_compared;
  std::string headline;
  std::string mode, over;  // that were compared, if any
  std::vector<Figure> figures;
  std::vector<Finding> findings;
  std::vector<Finding> cautions;  // what the figures do and do not mean
};

struct Page {
  std::string kind, title, subtitle;
  Verdict verdict;
  Html body;
};

std::string as_html(const Page& page);
std::string as_text(const Page& page);
std::string as_json(const std::vector<Page>& pages);  // an object for one, or else a list

}  // namespace weir::report
