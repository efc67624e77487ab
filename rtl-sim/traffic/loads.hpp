// The load that runs each kind of part. It keeps references to all that it is given but `random`.
#pragma once

#include <memory>

#include "driver/abi/random.hpp"
#include "rtl-sim/traffic/load.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

struct Setting {
  Hosts& hosts;
  Random random;
  const OnFlow& on_flow;  // may be empty
};

std::unique_ptr<Load> make_load(const Flows& flows, const Setting& setting);
std::unique_ptr<Load> make_load(const Schedule& schedule, const Setting& setting);
std::unique_ptr<Load> make_load(const MessagePattern& pattern, const Setting& setting);
std::unique_ptr<Load> make_load(const Arrivals& arrivals, const Setting& setting);
std::unique_ptr<Load> make_load(const CollectivePattern& pattern, const Setting& setting);

}  // namespace weir::traffic
