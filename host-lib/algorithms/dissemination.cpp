#include "host-lib/algorithms/dissemination.hpp"

#include <algorithm>

namespace weir::host {

// With the circulant graph's skips in place of powers, the rounds are as many and no message is spare.
void dissemination_barrier(Builder& builder, const Team& team, int radix) {
  std::vector<int> skips = circulant_skips(team.size(), radix);
  while (!skips.empty()) {
    const int skip = skips.back();
    skips.pop_back();
    for (int distance = skip; distance < (skips.empty() ? team.size() : skips.back()); distance += skip) {
      builder.signal(team[team.self + distance]);
      builder.expect_signal(team[team.self - distance]);
    }
    builder.fence();
  }
}

// After a round, `own` covers this member and the k^i - 1 before it.
void dissemination_scan(Builder& builder, const Team& team, int radix, bool exclusive, const Region& in,
                        const Region& out) {
  builder.next_stage();
  std::vector<Region> room;
  const Region sum = exclusive ? builder.scratch(in.bytes) : out;
  Region own = in;
  for (int skip = 1; skip < team.size(); skip *= radix) {
    builder.next_round();
    for (int step = 1; step < radix && team.self + step * skip < team.size(); ++step) {
      builder.send(team[team.self + step * skip], own);
    }
    const int sources = std::min(radix - 1, team.self / skip);
    for (int source = 0; source < sources; ++source) {
      if (source == std::ssize(room)) room.push_back(builder.scratch(in.bytes));
      builder.receive(team[team.self - (source + 1) * skip], room[source]);
      if (source > 0) builder.reduce(room[source], room[0], room[0]);
    }
    if (sources == 0) continue;
    if (!exclusive || team.self + skip * radix < team.size()) {
      builder.reduce(room[0], own, sum);
      own = sum;
    }
    if (exclusive && skip == 1) builder.copy(room[0], out);
    if (exclusive && skip > 1) builder.reduce(room[0], out, out);
  }
  if (!exclusive) builder.copy(own, out);
}

}  // namespace weir::host
