#include "host-lib/kernels/reduce.hpp"

#include <atomic>
#include <stdexcept>
#include <string>

#include "host-lib/kernels/targets.hpp"

namespace weir::host {
namespace {

// Until the first call this is a table with no kernels, so that one test serves both rare cases.
constexpr KernelTable unchosen{};
std::atomic<const KernelTable*> chosen = &unchosen;

[[gnu::noinline]] void choose_and_reduce(hw::Operator op, hw::ElementType type, const std::byte* left,
                                         const std::byte* right, std::byte* result, std::size_t bytes) {
  const KernelTable* fastest = supported_targets().front().kernels;
  chosen.store(fastest, std::memory_order_relaxed);
  const Kernel kernel = find_kernel(*fastest, op, type);
  if (kernel == nullptr) {
    throw std::invalid_argument("there is no " + std::string(name(op)) + " of " + std::string(name(type)));
  }
  kernel(left, right, result, bytes);
}

}  // namespace

void reduce(hw::Operator op, hw::ElementType type, const std::byte* left, const std::byte* right,
            std::byte* result, std::size_t bytes) {
  const Kernel kernel = find_kernel(*chosen.load(std::memory_order_relaxed), op, type);
  if (kernel == nullptr) return choose_and_reduce(op, type, left, right, result, bytes);
  kernel(left, right, result, bytes);
}

}  // namespace weir::host
