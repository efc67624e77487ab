// The LogGP time of one round of messages, on the routes that its pattern takes.
#pragma once

#include "host-lib/model/costs.hpp"
#include "host-lib/schedule/builder.hpp"

namespace weir::host {

// In nanoseconds. The rest say how far the work can overlap other work.
struct Estimate {
  double time = 0;
  double cpu = 0, wire = 0;  // for how long the busiest member's processor and link are in use
  double turn = 0;           // the longest that a member spends in one stage
  double first = 0;          // until the first message or piece is through
  bool is_cut = false;       // into pieces, in some round

  // One stage after the other.
  Estimate& operator+=(const Estimate& next);
  friend Estimate operator+(Estimate sum, const Estimate& next) { return sum += next; }

  // As one stage, in which every member stays to the end.
  [[nodiscard]] Estimate as_one_stage() const { return {time, cpu, wire, time}; }

  // Of rounds that pass each piece on as it comes. The first piece's journey and the work on all pieces then
  // overlap, but for a share of the shorter.
  [[nodiscard]] Estimate piece_by_piece(double exposed) const;

  // So many times, one after the other.
  [[nodiscard]] Estimate times(double count) const { return {time * count, cpu * count, wire * count, turn}; }

  // Of so many segments, if this is of one.
  [[nodiscard]] double pipelined(Size segments) const;
};

struct Route {
  bool on_host = false;
  double latency = 0;
  double load = 1;       // flows that share the busiest link
  bool one_way = false;  // a member does not hear from those that it sends to
};

// A team, as it lies on the machine.
class Terrain {
 public:
  // All members; one from each host, in so many teams at once; and the members of the fullest host.
  static Terrain flat(const Costs& costs, const Placement& placement, Cutting cutting);
  static Terrain across_hosts(const Costs& costs, const Placement& placement, Cutting cutting, int lanes);
  static Terrain on_host(const Costs& costs, const Placement& placement, Cutting cutting);

  // The members at one place in each of so many groups.
  [[nodiscard]] Terrain across_groups(int groups) const;

  [[nodiscard]] const Costs& costs() const { return *costs_; }
  [[nodiscard]] int members() const { return members_; }

  // Every member sends to those `skip`, 2 `skip`, ... after it.
  [[nodiscard]] Route shifts(int skip, int peers) const;

  // Aligned groups of `size` members that are `skip` apart: all with all, one with the others, or in a ring.
  [[nodiscard]] Route groups(int skip, int size) const;
  [[nodiscard]] Route star(int skip, int size) const;
  [[nodiscard]] Route ring(int size) const;

  // That of the hosts of such a group.
  [[nodiscard]] const Pattern& pattern(int skip, int size) const;

  [[nodiscard]] Estimate exchange(const Route& route, int peers, Size bytes, bool reduces = false) const {
    return round(route, peers, peers, bytes, reduces, true);
  }
  [[nodiscard]] Estimate fan_out(const Route& route, int peers, Size bytes) const {
    return round(route, peers, 1, bytes, false, false);
  }
  [[nodiscard]] Estimate fan_in(const Route& route, int peers, Size bytes, bool reduces = false) const {
    return round(route, 1, peers, bytes, reduces, false);
  }
  [[nodiscard]] Estimate round(const Route& route, int sends, int receives, Size bytes, bool reduces,
                               bool both_ways) const;

 private:
  Terrain(const Costs& costs, const Placement& placement, Cutting cutting, int members, int members_a_host,
          int lanes)
      : costs_(&costs),
        placement_(&placement),
        cutting_(cutting),
        members_(members),
        members_a_host_(members_a_host),
        lanes_(lanes) {}

  [[nodiscard]] bool fits_a_host(int skip, int size) const;
  [[nodiscard]] Route route(double switches, double senders, double load, bool one_way = false) const;

  const Costs* costs_;
  const Placement* placement_;
  Cutting cutting_;
  int members_, members_a_host_, lanes_;
  double stride_ = 1;  // between members, in those of the team that this was taken from
};

}  // namespace weir::host
