#include "mpich-netmod/netmod/layout.hpp"

#include <cstdint>
#include <numeric>
#include <optional>

namespace weir::netmod {
namespace {

// In integers, because the buffer may be MPI_BOTTOM.
const void* element_at(const Layout& layout, MPI_Aint index) {
  return reinterpret_cast<const void*>(reinterpret_cast<std::intptr_t>(layout.buffer) +
                                       index * mpich->type(layout.type).extent);
}

// A type goes unread when there are none of it: it may then be MPI_DATATYPE_NULL.
std::size_t bytes_of(MPI_Aint count, MPI_Datatype type) {
  return count == 0 ? 0 : count * mpich->type(type).size;
}

}  // namespace

std::size_t Layout::bytes() const {
  if (types.empty()) return bytes_of(elements(), type);
  std::size_t total = 0;
  for (int index = 0; index < blocks; ++index) total += bytes_of(counts[index], types[index]);
  return total;
}

MPI_Aint Layout::elements() const {
  return counts.empty() ? count * blocks : std::reduce(counts.begin(), counts.end());
}

Layout Layout::block(int index) const {
  // With a type for each block, displacements are in bytes.
  if (!types.empty()) return {element_at({buffer}, displacements[index]), counts[index], types[index]};
  return {element_at(*this, displacements.empty() ? index * count : displacements[index]), count_in(index),
          type};
}

Layout Layout::merged() const {
  if (displacements.empty()) return {buffer, elements(), type};
  std::optional<MPI_Aint> first;
  MPI_Aint total = 0;
  for (int index = 0; index < blocks; ++index) {
    if (counts[index] == 0) continue;
    if (!first) first = displacements[index];
    if (displacements[index] != *first + total) return *this;
    total += counts[index];
  }
  return {element_at(*this, first.value_or(0)), total, type};
}

}  // namespace weir::netmod
