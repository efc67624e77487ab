// The model's view of a machine, from its platform and its routes.
#pragma once

#include "driver/manager/network.hpp"
#include "host-lib/model/costs.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::launch {

host::Costs costs_of(const Platform& platform, const manager::Network& network);

}  // namespace weir::launch
