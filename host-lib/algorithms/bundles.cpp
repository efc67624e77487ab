#include "host-lib/algorithms/bundles.hpp"

#include <algorithm>

namespace weir::host {

void bruck_alltoall(Builder& builder, const Team& team, int radix, const Region& in, const Region& out) {
  const int size = team.size();
  const Size block = in.bytes / size;
  Row held(size);  // by the whole distance that a block has to go
  for (int distance = 0; distance < size; ++distance) {
    held[distance] = in.part({team.wrapped(team.self + distance) * block, block});
  }
  for (int power = 1; power < size; power *= radix) {
    builder.next_round();
    for (int digit = 1; digit < radix && digit * power < size; ++digit) {
      std::vector<int> moving;
      Row bundle;
      for (int first = digit * power; first < size; first += power * radix) {
        for (int distance = first; distance < std::min(size, first + power); ++distance) {
          moving.push_back(distance);
          bundle.push_back(held[distance]);
        }
      }
      builder.send(team[team.self + digit * power], builder.packed(bundle));
      const Region arrived = builder.scratch(std::ssize(moving) * block);
      builder.receive(team[team.self - digit * power], arrived);
      for (Size index = 0; index < std::ssize(moving); ++index) {
        held[moving[index]] = arrived.part({index * block, block});
      }
    }
  }
  for (int distance = 0; distance < size; ++distance) {
    builder.copy(held[distance], out.part({team.wrapped(team.self - distance) * block, block}));
  }
}

// The members of a short last group share out the places that it lacks.
void two_phase_alltoall(Builder& builder, const Team& team, int group_size, const Region& in,
                        const Region& out) {
  const int size = team.size();
  const Size block = in.bytes / size;
  const auto members_from = [&](int first) { return std::min(group_size, size - first); };
  const auto carrier = [&](int first, int destination) {
    return destination % group_size % members_from(first);
  };

  const int first = team.self - team.self % group_size;
  Team group{.self = team.self - first};
  group.members.assign(team.members.begin() + first, team.members.begin() + first + members_from(first));
  std::vector<Row> bundles(group.size());
  std::vector<int> served;
  for (int step = 1; step <= size; ++step) {
    const int destination = team.wrapped(first + group.size() - 1 + step), via = carrier(first, destination);
    bundles[via].push_back(in.part({destination * block, block}));
    if (via == group.self) served.push_back(destination);
  }

  Row held(group.size());
  for (int step = 1; step <= group.size(); ++step) {
    const int to = group.wrapped(group.self + step), from = group.wrapped(group.self - step);
    if (to == group.self) break;
    builder.send(group[to], builder.packed(bundles[to]));
    held[from] = builder.scratch(std::ssize(served) * block);
    builder.receive(group[from], held[from]);
  }

  builder.next_round();
  for (Size index = 0; index < std::ssize(served); ++index) {
    Row bundle(group.size());
    for (int source = 0; source < group.size(); ++source) {
      bundle[source] =
          source == group.self ? bundles[source][index] : held[source].part({index * block, block});
      if (served[index] == team.self)
        builder.copy(bundle[source], out.part({(first + source) * block, block}));
    }
    if (served[index] != team.self) builder.send(team[served[index]], builder.packed(bundle));
  }
  for (int other = 0; other < size; other += group_size) {
    if (other == first) continue;
    builder.receive(team[other + carrier(other, team.self)],
                    out.part({other * block, members_from(other) * block}));
  }
}

Slots::Slots(Builder& builder, const Team& team, Size slot, const Row& gives, const Row& takes)
    : builder_(builder), team_(team), slot_(slot) {
  for (int member = 0; member < team.size(); ++member) {
    const auto part = [&](const Region& block, bool is_short) {
      return (block.bytes <= slot && member != team.self) == is_short ? block : Region{};
    };
    short_gives_.push_back(part(gives[member], true));
    short_takes_.push_back(part(takes[member], true));
    long_gives_.push_back(part(gives[member], false));
    long_takes_.push_back(part(takes[member], false));
  }
}

int Slots::short_blocks() const {
  const auto count = [](const Row& row) {
    return std::ranges::count_if(row, [](const Region& block) { return block.bytes > 0; });
  };
  return static_cast<int>(count(short_gives_) + count(short_takes_));
}

void Slots::bundle_short(const Alltoall& alltoall) {
  const Region in = builder_.scratch(slot_ * team_.size()), out = builder_.scratch(slot_ * team_.size());
  for (int member = 0; member < team_.size(); ++member) {
    builder_.copy(short_gives_[member], in.part({member * slot_, short_gives_[member].bytes}));
  }
  alltoall(in, out);
  for (int member = 0; member < team_.size(); ++member) {
    builder_.copy(out.part({member * slot_, short_takes_[member].bytes}), short_takes_[member]);
  }
}

void Slots::send_short() { pairwise_alltoall(builder_, team_, team_.size(), short_gives_, short_takes_); }

void Slots::send_long() { pairwise_alltoall(builder_, team_, team_.size(), long_gives_, long_takes_); }

}  // namespace weir::host
