#include "congestion/scheme.hpp"

namespace weir::congestion {

std::unique_ptr<Scheme> make_scheme(const Setting& /*setting*/) { return std::make_unique<Scheme>(); }

}  // namespace weir::congestion
