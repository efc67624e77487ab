// The fast engine is the twin of one version of the RTL, whose digests scripts/bless keeps in twin.sha1.
#pragma once

#include <string>
#include <vector>

namespace weir::design {

// The files of hw/rtl, and the modules of hw/operators, that differ from that version, or that it lacks.
std::vector<std::string> edited_rtl();

}  // namespace weir::design
