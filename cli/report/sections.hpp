// The sections that follow the verdict. Each adds nothing if the results have nothing for it.
#pragma once

#include "cli/report/page.hpp"
#include "cli/report/results.hpp"

namespace weir::report {

// The mode whose details are shown: the one that failed, or else the one that is judged. Null if none ran.
const Run* main_run(const Results& results);

// A mode has one colour in all charts.
unsigned colour_of(const Run& run);

void add_modes(Html& html, const Results& results);
void add_communicators(Html& html, const Results& results);
void add_fallbacks(Html& html, const Run& run);
void add_curves(Html& html, const Results& results);
void add_network(Html& html, const Results& results);
void add_setting(Html& html, const Results& results);

// Each gives the title, the verdict and the sections that are special to its kind of folder.
void describe_benchmark(Page& page, const Results& results);
void describe_traffic(Page& page, const Results& results);
void describe_sweep(Page& page, const Path& folder);

Page page_of(const Results& results);

}  // namespace weir::report
