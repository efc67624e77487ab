// From a problem and a method to one member's schedule. It is a pure function, so all members' schedules fit.
#pragma once

#include "host-lib/method.hpp"

namespace weir::host {

// The method must be one that can_run().
Schedule make_schedule(const Problem& problem, const Placement& placement, int self, const Method& method);

}  // namespace weir::host
