// The collectives that no switch runs, and operators that do not commute. The number is the length of a
// block.
#include <array>
#include <numeric>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

constexpr int untouched = -1;

// Blocks in reverse order with gaps between them, whose ints are `stride` apart.
struct Row {
  template <class Length>
  Row(int members, int stride_of_ints, const Length& length_of)
      : stride(stride_of_ints), counts(members), places(members) {
    MPI_Type_create_resized(MPI_INT, 0, stride * MPI_Aint{sizeof(int)}, &type);
    MPI_Type_commit(&type);
    int next = 1;
    for (int member = members - 1; member >= 0; --member) {
      places[member] = next;
      next += (counts[member] = length_of(member)) + member % 2;
    }
    for (const int place : places) byte_places.push_back(place * stride * static_cast<int>(sizeof(int)));
    types.assign(members, type);
    ints.assign(next * stride, untouched);
  }
  Row(const Row&) = delete;
  ~Row() { MPI_Type_free(&type); }

  // What it holds if each block goes between the two ranks that `ends` gives.
  template <class Ends>
  [[nodiscard]] std::vector<int> filled(const Ends& ends) const {
    std::vector<int> all(ints.size(), untouched);
    for (int member = 0; member < std::ssize(counts); ++member) {
      const auto [from, to] = ends(member);
      for (int i = 0; i < counts[member]; ++i) all[(places[member] + i) * stride] = (i * 64 + from) * 64 + to;
    }
    return all;
  }

  int stride;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  std::vector<int> counts, places, byte_places, ints;
  std::vector<MPI_Datatype> types;
};

void all_to_all(const World& world, int variant) {
  const MPI_Comm comm = MPI_COMM_WORLD;
  const bool in_place = variant % 2 == 1, with_types = variant / 2 % 2 == 1;
  const auto length = [&](int member) { return (member + world.rank) % 3 * world.number; };
  const auto outward = [&](int member) { return std::pair(world.rank, member); };
  Row gives(world.size, 1 + variant / 4, length),
      takes(world.size, 1 + (variant / 4 + world.rank) % 2, length);
  gives.ints = gives.filled(outward);
  if (in_place) takes.ints = takes.filled(outward);
  const void* const in = in_place ? MPI_IN_PLACE : gives.ints.data();
  MPI_Request request = MPI_REQUEST_NULL;
  if (with_types) {
    MPI_Ialltoallw(in, gives.counts.data(), gives.byte_places.data(), gives.types.data(), takes.ints.data(),
                   takes.counts.data(), takes.byte_places.data(), takes.types.data(), comm, &request);
  } else {
    MPI_Alltoallv(in, gives.counts.data(), gives.places.data(), gives.type, takes.ints.data(),
                  takes.counts.data(), takes.places.data(), takes.type, comm);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(takes.ints == takes.filled([&](int member) { return std::pair(member, world.rank); }));

  std::vector<int> row(world.size * world.number), got(row.size());
  for (int i = 0; i < std::ssize(row); ++i) row[i] = i * 64 + world.rank;
  if (in_place) got = row;
  MPI_Alltoall(in_place ? MPI_IN_PLACE : row.data(), world.number, MPI_INT, got.data(), world.number, MPI_INT,
               comm);
  for (int i = 0; i < std::ssize(got); ++i) {
    require(got[i] == (world.rank * world.number + i % world.number) * 64 + i / world.number);
  }
}

void there_and_back(const World& world, int variant) {
  const int root = variant % world.size;
  const bool in_place = variant % 2 == 1 && world.rank == root;
  const auto length = [&](int member) { return member % 3 * world.number; };
  Row all(world.size, 1 + variant / 2 % 2, length);
  Row own(1, 1 + variant / 4, [&](int /*member*/) { return length(world.rank); });
  const std::vector<int> whole = all.filled([&](int member) { return std::pair(root, member); });
  int* const mine = own.ints.data() + own.places[0] * own.stride;

  all.ints = whole;
  MPI_Scatterv(all.ints.data(), all.counts.data(), all.places.data(), all.type,
               in_place ? MPI_IN_PLACE : mine, own.counts[0], own.type, root, MPI_COMM_WORLD);
  require(in_place || own.ints == own.filled([&](int /*member*/) { return std::pair(root, world.rank); }));
  for (int& value : all.ints) value = in_place && value % 64 == root ? value : untouched;
  MPI_Gatherv(in_place ? MPI_IN_PLACE : mine, own.counts[0], own.type, all.ints.data(), all.counts.data(),
              all.places.data(), all.type, root, MPI_COMM_WORLD);
  require(world.rank != root || all.ints == whole);
}

void exchanges(const World& world) {
  for (int variant = 0; variant < 8; ++variant) {
    all_to_all(world, variant);
    there_and_back(world, variant);
  }
}

// The function x -> scale * x + shift. Composing two is associative, and does not commute. The datatype
// leaves out `gap`, or else there is none.
template <bool HasGap>
struct Line {
  unsigned scale;
  std::array<unsigned, HasGap ? 2 : 1> rest;  // the shift is the last

  bool operator==(const Line&) const = default;

  static Line of(unsigned scale, unsigned shift) {
    Line line{scale, {7}};
    line.rest.back() = shift;
    return line;
  }

  static void compose(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
    for (int i = 0; i < *count; ++i) {
      const Line& left = static_cast<Line*>(in)[i];
      Line& right = static_cast<Line*>(in_out)[i];
      right.rest.back() += right.scale * left.rest.back();
      right.scale *= left.scale;
    }
  }
};

template <bool HasGap>
void compose_lines(const World& world, bool in_place) {
  using Lines = std::vector<Line<HasGap>>;
  const MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, HasGap ? 2 : 1, MPI_UNSIGNED, &type);
  MPI_Type_commit(&type);
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(Line<HasGap>::compose, 0, &op);

  int count = world.size * world.number;
  const auto given_by = [&](unsigned rank) {
    Lines lines;
    for (int i = 0; i < count; ++i) lines.push_back(Line<HasGap>::of(2 * (rank + i) + 3, rank * 1000 + i));
    return lines;
  };
  const auto up_to = [&](int last) {
    Lines all = given_by(0);
    for (int rank = 1; rank <= last; ++rank) {
      Lines next = given_by(rank);
      Line<HasGap>::compose(all.data(), next.data(), &count, nullptr);
      all = next;
    }
    return all;
  };
  const Lines own = given_by(world.rank), total = up_to(world.size - 1);
  Lines got;
  const auto source = [&](bool may_be_in_place = true) -> const void* {
    got = in_place ? own : given_by(99);
    return in_place && may_be_in_place ? MPI_IN_PLACE : own.data();
  };

  const void* in = source();
  MPI_Allreduce(in, got.data(), count, type, op, comm);
  require(got == total);
  for (int root = 0; root < world.size; ++root) {
    in = source(world.rank == root);
    MPI_Reduce(in, got.data(), count, type, op, root, comm);
    require(world.rank != root || got == total);
  }
  in = source();
  MPI_Reduce_scatter_block(in, got.data(), world.number, type, op, comm);
  require(std::equal(got.begin(), got.begin() + world.number, total.begin() + world.rank * world.number));
  in = source();
  MPI_Scan(in, got.data(), count, type, op, comm);
  require(got == up_to(world.rank));
  in = source();
  MPI_Exscan(in, got.data(), count, type, op, comm);
  require(got == (world.rank > 0 ? up_to(world.rank - 1) : in_place ? own : given_by(99)));
  MPI_Op_free(&op);
  MPI_Type_free(&type);
}

void ordered(const World& world) {
  for (const bool in_place : {false, true}) {
    compose_lines<false>(world, in_place);
    compose_lines<true>(world, in_place);
  }
}

}  // namespace

Cases exchange_cases() { return {{"exchanges", exchanges}, {"ordered", ordered}}; }

}  // namespace weir::test
