#include "host-lib/collective.hpp"

#include <array>

namespace weir::host {
namespace {

struct Traits {
  const char* name;
  bool tree = false;
  bool reduces = false;
};

// In the order of the enumeration. Gatherv and scatterv have no tree because only the root knows their
// lengths.
constexpr auto traits = std::to_array<Traits>({
    {.name = "barrier", .tree = true},
    {.name = "bcast", .tree = true},
    {.name = "reduce", .tree = true, .reduces = true},
    {.name = "allreduce", .tree = true, .reduces = true},
    {.name = "gather", .tree = true},
    {.name = "gatherv"},
    {.name = "scatter", .tree = true},
    {.name = "scatterv"},
    {.name = "allgather", .tree = true},
    {.name = "allgatherv", .tree = true},
    {.name = "reduce_scatter_block", .tree = true, .reduces = true},
    {.name = "reduce_scatter", .tree = true, .reduces = true},
    {.name = "scan", .reduces = true},
    {.name = "exscan", .reduces = true},
    {.name = "alltoall"},
    {.name = "alltoallv"},
    {.name = "alltoallw"},
    {.name = "neighbor_allgather"},
    {.name = "neighbor_allgatherv"},
    {.name = "neighbor_alltoall"},
    {.name = "neighbor_alltoallv"},
    {.name = "neighbor_alltoallw"},
});
static_assert(traits.size() == static_cast<std::size_t>(Collective::neighbor_alltoallw) + 1);

const Traits& traits_of(Collective collective) { return traits.at(static_cast<std::size_t>(collective)); }

}  // namespace

const char* name_of(Collective collective) { return traits_of(collective).name; }

bool reduces(Collective collective) { return traits_of(collective).reduces; }

bool has_tree(Collective collective) { return traits_of(collective).tree; }

}  // namespace weir::host
