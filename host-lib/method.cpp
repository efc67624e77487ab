#include "host-lib/method.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weir::host {
namespace {

bool keeps_order(Algorithm algorithm) {
  using enum Algorithm;
  return algorithm == k_nomial || algorithm == multiplying || algorithm == dissemination ||
         algorithm == pairwise;
}

// Those in which every member's buffer is the whole vector.
bool can_be_sliced(Collective collective) {
  return collective == Collective::bcast || collective == Collective::reduce ||
         collective == Collective::allreduce;
}

}  // namespace

std::vector<Algorithm> algorithms_for(Collective collective) {
  using enum Algorithm;
  switch (family_of(collective)) {
    case Collective::barrier:
      return {dissemination};
    case Collective::bcast:
      return {k_nomial, multiplying, k_ring, dividing, twin_tree};
    case Collective::reduce:
      return {k_nomial, circulant, dividing, twin_tree};
    case Collective::allreduce:
      return {multiplying, k_nomial, circulant, dividing, k_ring};
    case Collective::gather:
    case Collective::scatter:
      return {k_nomial, circulant};
    case Collective::gatherv:
    case Collective::scatterv:
      return {linear};
    case Collective::allgather:
      return {multiplying, circulant, k_nomial, k_ring};
    case Collective::reduce_scatter:
      return {circulant, pairwise, k_nomial, ring};
    case Collective::scan:
    case Collective::exscan:
      return {dissemination, pairwise};
    case Collective::alltoall:
    case Collective::alltoallv:
      return {pairwise, bruck, two_phase};
    default:
      return {};
  }
}

bool has_radix(Algorithm algorithm, Collective collective) {
  using enum Algorithm;
  if (algorithm == pairwise) return !reduces(collective);
  return algorithm != twin_tree && algorithm != ring && algorithm != linear && algorithm < offload;
}

bool is_segmented(Collective collective, Algorithm algorithm, Sharing sharing) {
  if (algorithm == Algorithm::offload) return sharing != Sharing::flat && collective != Collective::barrier;
  return can_be_sliced(collective) || is_scan(collective);
}

bool can_run(Algorithm algorithm, Sharing sharing, const Problem& problem, const Placement& placement) {
  const Collective collective = problem.collective;
  const bool shares = placement.most() > 1;
  if (algorithm == Algorithm::offload) {
    // A group in the switches has one member a host.
    if (!has_tree(collective) || problem.ordered || placement.hosts() == 1) return false;
    if (sharing == Sharing::lanes || (sharing == Sharing::flat && shares)) return false;
  } else {
    if (std::ranges::count(algorithms_for(collective), algorithm) == 0) return false;
    if (problem.ordered && !keeps_order(algorithm)) return false;
  }
  if (sharing == Sharing::flat) return true;
  if (!shares || placement.hosts() == 1 || !(has_tree(collective) || is_scan(collective))) return false;
  if (sharing == Sharing::lanes)
    return can_be_sliced(collective) && !problem.ordered && placement.fewest() > 1;
  if (sharing == Sharing::slices && !reduces(collective)) return false;
  return placement.consecutive() || !(problem.ordered || is_scan(collective));
}

Method vote_among(const Placement& placement) {
  return {.algorithm = Algorithm::offload,
          .sharing = placement.most() > 1 ? Sharing::leaders : Sharing::flat,
          .host_radix = std::max(2, placement.most())};
}

std::string label_of(const Method& method, Collective collective) {
  if (method.algorithm == Algorithm::offload) return "tree";
  std::string label = method.quorum > 0 ? "pairwise or " : "";
  label += algorithm_names.at(static_cast<std::size_t>(method.algorithm));
  if (has_radix(method.algorithm, collective)) label += fmt::format(" radix={}", method.radix);
  if (method.sharing != Sharing::flat) {
    label += fmt::format(" sharing={}", sharing_names.at(static_cast<std::size_t>(method.sharing)));
  }
  return label;
}

}  // namespace weir::host
