#include "host-lib/model/search.hpp"

namespace weir::host {
namespace {

constexpr Size most_segments = 256, shortest_segment = 1 << 10;
constexpr Size whatever_length = std::numeric_limits<Size>::max();

// What an alltoallv bundles, unless a rule says otherwise.
constexpr Size usual_slot = 64;

class Search {
 public:
  Search(const Costs& costs, const Placement& placement, const Load& load, const Rule& rule, Method start)
      : costs_(costs), placement_(placement), load_(load), rule_(rule), best_{start, 0} {}

  // One parameter at a time, twice round: trying all their combinations would take a hundred times as long.
  Prediction run() {
    Method& method = best_.method;
    const bool is_flat = method.sharing == Sharing::flat;
    const bool counts_hosts = !is_flat || method.algorithm == Algorithm::two_phase;
    const std::vector<int> radices =
        rule_.radix ? std::vector{*rule_.radix}
                    : radices_for(method.algorithm, load_.collective,
                                  counts_hosts ? placement_.hosts() : placement_.members());
    const std::vector<Size> segments = segment_choices();
    const std::vector<Cutting> cuttings = cutting_choices();
    std::vector<int> host_radices{placement_.most()};
    for (int radix = 2;
         !is_flat && method.sharing != Sharing::lanes && radix < std::min(9, placement_.most()); ++radix) {
      host_radices.push_back(radix);
    }

    method.radix = radices.front();
    method.segment = segments.front();
    method.cutting = cuttings.front();
    method.host_radix = std::max(2, host_radices.front());
    best_.nanoseconds = predict(costs_, placement_, load_, method);
    for (int pass = 0; pass < 2; ++pass) {
      vary(&Method::radix, radices);
      const Method before = method;
      vary(&Method::cutting, cuttings);
      vary(&Method::segment, segments);
      vary(&Method::host_radix, host_radices);
      if (method == before) break;
    }
    return best_;
  }

 private:
  template <class Value>
  void vary(Value Method::*parameter, const std::vector<Value>& values) {
    if (values.size() == 1) return;
    Method method = best_.method;
    for (const Value& value : values) {
      method.*parameter = value;
      const double time = predict(costs_, placement_, load_, method);
      if (time < best_.nanoseconds * (1 - 1e-9)) best_ = {method, time};
    }
  }

  [[nodiscard]] std::vector<Size> segment_choices() const {
    const Method& method = best_.method;
    if (load_.collective == Collective::alltoallv) return {rule_.segment.value_or(usual_slot)};
    if (!is_segmented(load_.collective, method.algorithm, method.sharing)) return {0};
    const Size least = divide_up(load_.bytes, most_segments);
    if (rule_.segment) return {*rule_.segment == 0 ? 0 : std::max(*rule_.segment, least)};
    std::vector<Size> segments{0};
    for (Size segment = shortest_segment; segment < load_.bytes; segment *= 2) {
      if (segment >= least) segments.push_back(segment);
    }
    return segments;
  }

  // Short pieces spare a message the handshake, and overlap its copies with its journey.
  [[nodiscard]] std::vector<Cutting> cutting_choices() const {
    const Size eager = costs_.eager_bytes;
    if (rule_.piece) return {{*rule_.piece, whatever_length, *rule_.piece > eager}};
    std::vector<Cutting> cuttings{{}};
    const Method& method = best_.method;
    if (method.algorithm == Algorithm::offload || has_private_lengths(load_.collective)) return cuttings;
    for (const Size piece : {eager / 4, eager / 2, eager}) {
      for (Size until = 2 * piece; until <= 16 * piece && until < 2 * load_.bytes; until *= 2) {
        if (until >= eager) cuttings.push_back({piece, until});
      }
    }
    const bool spreads = load_.collective == Collective::allgather && method.sharing != Sharing::flat;
    if (spreads || reduces(load_.collective)) {
      for (Size piece = 4 * eager; piece < load_.bytes / 2; piece *= 2) {
        if (piece * Cutting::most_pieces >= load_.bytes / 2)
          cuttings.push_back({piece, whatever_length, spreads});
      }
    }
    return cuttings;
  }

  const Costs& costs_;
  const Placement& placement_;
  const Load& load_;
  const Rule& rule_;
  Prediction best_;
};

}  // namespace

std::vector<int> radices_for(Algorithm algorithm, Collective collective, int members) {
  if (!has_radix(algorithm, collective)) return {2};
  std::vector<int> radices{std::max(2, members)};
  if (algorithm == Algorithm::two_phase) radices.push_back(1);
  for (int radix = 2; radix < members; radix += radix < 16 ? 1 : radix < 32 ? 8 : radix)
    radices.push_back(radix);
  return radices;
}

std::vector<Prediction> tune(const Costs& costs, const Placement& placement, const Problem& problem,
                             Algorithm algorithm, const Rule& rule) {
  const Load load = load_of(problem);
  // A rule may cover communicators on whose hosts there is nothing to share.
  const bool is_fixed = rule.sharing && can_run(algorithm, *rule.sharing, problem, placement);
  std::vector<Prediction> found;
  for (const Sharing sharing : {Sharing::flat, Sharing::leaders, Sharing::slices, Sharing::lanes}) {
    if (is_fixed ? sharing != rule.sharing : !can_run(algorithm, sharing, problem, placement)) continue;
    found.push_back(Search(costs, placement, load, rule, {.algorithm = algorithm, .sharing = sharing}).run());
  }
  return found;
}

}  // namespace weir::host
