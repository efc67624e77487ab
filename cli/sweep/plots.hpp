// The plots of a sweep.
#pragma once

#include "cli/sweep/files.hpp"
#include "cli/sweep/table.hpp"

namespace weir::sweep {

// The columns that are worth a plot, of those that the table has.
Columns usual_figures(const Table& table);

// SVG by file name: each figure against each thing that varies, with a series for each setting of the others.
// Where a point has many sizes, against those alone.
std::map<std::string, std::string> draw(const Table& table, const Columns& figures,
                                        const std::string& command);

// Whether draw() made the file, under that name.
bool is_plot(const Path& file);

}  // namespace weir::sweep
