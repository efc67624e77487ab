#include "rtl-sim/platform/platform.hpp"

#include <map>

#include "rtl-sim/design/design.hpp"

namespace weir {
namespace {

const design::Design& design_named(const std::string& line) {
  static std::map<std::string, design::Design> read;
  const auto found = read.find(line);
  return (found != read.end() ? found : read.emplace(line, design::read_design(line)).first)->second;
}

}  // namespace

const hw::Configuration& Platform::configuration() const {
  return design_named(switches.configuration).shape;
}

design::Design Platform::design() const {
  design::Design changed = design_named(switches.configuration);
  hw::Configuration& shape = changed.shape;
  if (switches.ports != 0) shape.ports = switches.ports;
  if (switches.flit_bits != 0) shape.flit_bits = switches.flit_bits;
  if (switches.buffer_flits != 0) shape.buffer_flits = switches.buffer_flits;
  if (sharp.in_force) shape.group_slots = sharp.outstanding;
  if (sharp.in_force) shape.slot_bytes = static_cast<unsigned>(sharp.payload);
  design::derive(shape);
  return changed;
}

hw::Configuration Platform::shape() const {
  hw::Configuration shape = design().shape;
  if (run.engine == Engine::fast) shape.hosts = max_hosts;
  return shape;
}

bool Platform::is_checked_against_rtl() const {
  return run.engine != Engine::fast || design::is_named(design());
}

}  // namespace weir
