#include "rtl-sim/traffic/load.hpp"

#include <algorithm>

#include "driver/abi/random.hpp"
#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/hosts.hpp"

namespace weir::traffic {

Load::Load(Hosts& hosts)
    : hosts_(hosts), number_(hosts.add(*this)), has_real_bytes_(hosts.platform.run.engine != Engine::fast) {
  alignas(64) static const auto table = [] {
    std::array<std::byte, noise_period + abi::max_inline_bytes> bytes{};
    Random random(0);
    for (std::byte& each : bytes) each = static_cast<std::byte>(random.bits());
    return bytes;
  }();
  noise_ = table.data();
}

void Load::read(std::uint64_t address, std::span<std::byte> into) {
  copy_repeating({noise_, noise_period}, address, into);
}

void check_none_left(std::uint64_t left, const std::string& thing) {
  if (left != 0)
    throw sim::RunError(fmt::format("the fabric has stopped with {} left", sim::count_of(left, thing)));
}

void copy_repeating(Bytes pattern, std::uint64_t offset, std::span<std::byte> into) {
  for (offset %= pattern.size(); !into.empty(); offset = 0) {
    const std::size_t count = std::min(pattern.size() - offset, into.size());
    std::copy_n(&pattern[offset], count, into.begin());
    into = into.subspan(count);
  }
}

}  // namespace weir::traffic
