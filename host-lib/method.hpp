// The algorithms by name, what each can do, and all that is chosen about one call.
#pragma once

#include <string>
#include <string_view>

#include "host-lib/schedule/builder.hpp"

namespace weir::host {

enum class Algorithm : std::uint8_t {
  k_nomial,
  multiplying,
  k_ring,
  circulant,
  dividing,
  twin_tree,
  ring,
  dissemination,
  pairwise,
  bruck,
  two_phase,
  linear,
  offload,  // the switches
  mpich,    // no schedule of ours
};

inline constexpr std::array<std::string_view, 14> algorithm_names{
    "k-nomial",      "multiplying", "k-ring", "circulant", "dividing", "twin-tree", "ring",
    "dissemination", "pairwise",    "bruck",  "two-phase", "linear",   "switch",    "mpich"};

// What the members of one host do together.
enum class Sharing : std::uint8_t {
  flat,     // nothing: the algorithm runs on all members
  leaders,  // they combine and spread along a tree, and the algorithm runs on one of them
  slices,   // the same, but each combines a slice of the vector for the leader
  lanes,    // each combines a slice, and runs the algorithm on it
};

inline constexpr std::array<std::string_view, 4> sharing_names{"flat", "leaders", "slices", "lanes"};

struct Method {
  Algorithm algorithm = Algorithm::mpich;
  int radix = 2;
  Sharing sharing = Sharing::flat;
  int host_radix = 2;  // of the trees within a host

  // A longer vector is pipelined in equal segments of at most this; 0 is no limit. In an alltoallv it is the
  // longest block that is bundled.
  Size segment = 0;
  Cutting cutting;

  // If not 0, an alltoallv bundles only if some member gives and takes so many short blocks. The members find
  // that out by a vote in the switches.
  int quorum = 0;

  bool operator==(const Method&) const = default;
};

// Weir's own algorithms for a collective; none for those on a neighborhood.
std::vector<Algorithm> algorithms_for(Collective collective);

bool has_radix(Algorithm algorithm, Collective collective);

// Whether `segment` cuts the collective's vector.
bool is_segmented(Collective collective, Algorithm algorithm, Sharing sharing);

// Whether the algorithm gives the right result here.
bool can_run(Algorithm algorithm, Sharing sharing, const Problem& problem, const Placement& placement);

// Of the allreduce in which an alltoallv's members vote.
Method vote_among(const Placement& placement);

// For a run's summary: "k-nomial radix=4 sharing=leaders". A method in the switches is "tree".
std::string label_of(const Method& method, Collective collective);

}  // namespace weir::host
