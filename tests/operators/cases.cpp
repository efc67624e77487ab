// MPI programs that use custom operators and check their own results. The argument names one.
#include <mpix_weir.h>

#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "tests/operators/reference.hpp"
#include "tests/operators/terms.hpp"

namespace {

using namespace weir::test;
using Doubles = std::vector<double>;

int rank = 0, ranks = 0;
const MPI_Comm world = MPI_COMM_WORLD;

void expect(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "rank %d: wrong: %s\n", rank, what.c_str());
  MPI_Abort(world, 1);
}

void expect_error(int code, int wanted, const std::string& words) {
  int found = 0, length = 0;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  MPI_Error_class(code, &found);
  MPI_Error_string(code, text.data(), &length);
  expect(found == wanted && std::string(text.data()).find(words) != std::string::npos,
         words + ", not " + text.data());
}

MPI_Op bound(const char* name) {
  MPI_Op op = MPI_OP_NULL;
  MPIX_Op_bind(name, &op);
  return op;
}

MPI_Datatype pair_of_doubles() {
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  return pair;
}

// A row for each rank. In most columns some terms cancel.
class Table {
 public:
  Table(int rows, int count, int seed) : columns_(count, Doubles(rows)) {
    Terms random(seed);
    for (Doubles& column : columns_) {
      const int centre = random.centre(), spread = random.below(2) == 0 ? 60 : 2046;
      for (double& term : column)
        term = random.below(8 * rows) == 0 ? random.edge() : random.near(centre, spread);
      for (auto pairs = random.below(rows); pairs > 0; --pairs)
        column[random.below(rows)] = -column[random.below(rows)];
    }
  }

  [[nodiscard]] Doubles row(int index) const {
    Doubles terms;
    for (const Doubles& column : columns_) terms.push_back(column[index]);
    return terms;
  }

  // That `sums` are those of so many rows, from the first row and column given.
  void check(const char* what, std::span<const double> sums, int rows, int column = 0, int row = 0) const {
    for (const double sum : sums)
      expect(bits_of(sum) == bits_of(rounded_sum(std::span(columns_[column++]).subspan(row, rows))), what);
  }

 private:
  std::vector<Doubles> columns_;
};

void reduce_in_every_form(MPI_Op op, int count) {
  const Table table(ranks, count, count);
  Doubles mine = table.row(rank), sums(count);
  MPI_Allreduce(mine.data(), sums.data(), count, MPI_DOUBLE, op, world);
  table.check("allreduce", sums, ranks);

  const int root = ranks / 2;
  sums = mine;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ireduce(rank == root ? MPI_IN_PLACE : mine.data(), rank == root ? sums.data() : nullptr, count,
              MPI_DOUBLE, op, root, world, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == root) table.check("ireduce in place", sums, ranks);

  MPI_Allreduce_init(MPI_IN_PLACE, sums.data(), count, MPI_DOUBLE, op, world, MPI_INFO_NULL, &request);
  for (const int seed : {1, 2}) {
    const Table next(ranks, count, seed);
    std::ranges::copy(next.row(rank), sums.begin());
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    next.check("persistent allreduce", sums, ranks);
  }
  MPI_Request_free(&request);

  MPI_Scan(mine.data(), sums.data(), count, MPI_DOUBLE, op, world);
  table.check("scan", sums, rank + 1);
  sums = mine;
  MPI_Exscan(MPI_IN_PLACE, sums.data(), count, MPI_DOUBLE, op, world);
  if (rank > 0) table.check("exscan", sums, rank);
}

void scatter_sums(MPI_Op op) {
  std::vector<int> counts(ranks);
  for (int each = 0; each < ranks; ++each) counts[each] = (each + 1) % 3;
  const Table table(ranks, 2 * ranks, 7);
  Doubles sums = table.row(rank);
  MPI_Reduce_scatter(MPI_IN_PLACE, sums.data(), counts.data(), MPI_DOUBLE, op, world);
  table.check("reduce_scatter", std::span(sums).first(counts[rank]), ranks,
              std::reduce(&counts[0], &counts[rank]));
  MPI_Reduce_scatter_block(table.row(rank).data(), sums.data(), 2, MPI_DOUBLE, op, world);
  table.check("reduce_scatter_block", std::span(sums).first(2), ranks, 2 * rank);
}

// The same 97 rows, however many ranks share them. Some ranks get none.
void sum_shared_rows(MPI_Op op) {
  constexpr int rows = 97, count = 3;
  const Table table(rows, count, 8);
  Doubles mine, sums(count);
  for (int row = 0; row < rows; ++row) {
    if (row * row % ranks == rank) std::ranges::copy(table.row(row), std::back_inserter(mine));
  }
  MPIX_Allreduce_many(mine.data(), std::ssize(mine) / count, sums.data(), count, MPI_DOUBLE, op, world);
  table.check("allreduce_many", sums, rows);
}

void exact() {
  MPI_Op op = bound("exact_sum");
  for (const int count : {1, 60}) reduce_in_every_form(op, count);
  scatter_sums(op);
  sum_shared_rows(op);
  MPI_Op_free(&op);
}

void outside_collectives() {
  MPI_Op op = bound("exact_sum");
  const Table table(ranks, 9, 9);
  Doubles sums = table.row(1);
  MPI_Reduce_local(table.row(0).data(), sums.data(), 9, MPI_DOUBLE, op);
  table.check("reduce_local", sums, 2);

  const int half = ranks / 2, is_upper = rank >= half ? 1 : 0;
  MPI_Comm own = MPI_COMM_NULL, both = MPI_COMM_NULL;
  MPI_Comm_split(world, is_upper, rank, &own);
  MPI_Intercomm_create(own, 0, world, is_upper != 0 ? 0 : half, 0, &both);
  MPI_Allreduce(table.row(rank).data(), sums.data(), 9, MPI_DOUBLE, op, both);
  table.check("across", sums, is_upper != 0 ? half : ranks - half, 0, is_upper != 0 ? 0 : half);
  MPI_Reduce(table.row(rank).data(), sums.data(), 9, MPI_DOUBLE, op,
             is_upper != 0 ? 0
             : rank == 0   ? MPI_ROOT
                           : MPI_PROC_NULL,
             both);
  if (rank == 0) table.check("to a root across", sums, ranks - half, 0, half);

  // The freed handle must not make a program's next operator an exact sum.
  MPI_Op_free(&op);
  MPI_Op_create([](void* /*left*/, void* right, int* /*count*/,
                   MPI_Datatype* /*type*/) { *static_cast<double*>(right) = 5; },
                1, &op);
  double one = 1;
  MPI_Allreduce(MPI_IN_PLACE, &one, 1, MPI_DOUBLE, op, world);
  expect(one == 5, "a program's own operator");
}

// Operators of four latencies follow one another without a pause, on communicators that share ports.
void mixed() {
  const std::array ops{bound("dd_sum"), bound("exact_sum"), bound("saturating_sum"), MPI_SUM};
  MPI_Datatype pair = pair_of_doubles();
  std::array<MPI_Comm, 3> comms{world};
  MPI_Comm_dup(world, &comms[1]);
  MPI_Comm_split(world, rank % 3 == 0 ? 0 : 1, rank, &comms[2]);
  constexpr int calls = 60;
  std::vector<Doubles> sums(calls), wanted(calls);
  std::vector<MPI_Request> requests(calls);
  Terms random(10);
  for (int call = 0; call < calls; ++call) {
    const auto kind = random.below(ops.size());
    MPI_Comm comm = comms.at(random.below(comms.size()));
    const int count = std::array{1, 2, 9, kind == 1 ? 5 : 150}.at(random.below(4));
    int members = 0;
    MPI_Comm_size(comm, &members);
    const auto counters = [](std::uint64_t low, std::uint64_t high) {
      return std::bit_cast<double>(low | high << 32);
    };
    for (int index = 0; index < count; ++index) {
      sums[call].push_back(kind == 2 ? counters(index, 1U << 31) : call + index);
      wanted[call].push_back(kind == 2 ? counters(members * index, members > 1 ? ~0U : 1U << 31)
                                       : members * (call + index));
      if (kind != 0) continue;
      sums[call].push_back(call + index == 0 ? 0 : 0x1p-90);
      wanted[call].push_back(members * sums[call].back());
    }
    MPI_Iallreduce(MPI_IN_PLACE, sums[call].data(), kind == 2 ? 2 * count : count,
                   std::array{pair, MPI_DOUBLE, MPI_UINT32_T, MPI_DOUBLE}.at(kind), ops.at(kind), comm,
                   &requests[call]);
  }
  MPI_Waitall(calls, requests.data(), MPI_STATUSES_IGNORE);
  for (int call = 0; call < calls; ++call)
    expect(std::ranges::equal(sums[call], wanted[call], {}, bits_of, bits_of),
           "call " + std::to_string(call));
  MPI_Type_free(&pair);
}

// Both operators have the same bytes to move.
void disagree() {
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  Doubles sums(18, 1);
  const bool is_odd_one = rank == ranks - 1;
  expect_error(MPI_Allreduce(MPI_IN_PLACE, sums.data(), is_odd_one ? 1 : 18, MPI_DOUBLE,
                             bound(is_odd_one ? "exact_sum" : "dd_sum"), world),
               MPI_ERR_NOT_SAME, "do not match");
  expect(sums == Doubles(18, 1), "a failed call wrote a result");
}

void misuse() {
  for (MPI_Comm comm : {world, MPI_COMM_SELF}) MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Op op = MPI_OP_NULL;
  expect_error(MPIX_Op_bind("exact", &op), MPI_ERR_OP, "This run has dd_sum, exact_sum");
  expect_error(MPIX_Op_bind(nullptr, &op), MPI_ERR_ARG, "null");
  Doubles terms(4);
  MPI_Datatype pair = pair_of_doubles();
  const auto sum = [&](const char* name, MPI_Datatype type) {
    return MPI_Allreduce(MPI_IN_PLACE, terms.data(), 1, type, bound(name), world);
  };
  for (MPI_Datatype type : {MPI_FLOAT, MPI_LONG, MPI_DOUBLE_INT, pair})
    expect_error(sum("exact_sum", type), MPI_ERR_TYPE, "exact_sum takes float64 values");
  expect_error(sum("dd_sum", MPI_C_DOUBLE_COMPLEX), MPI_ERR_TYPE, "or a derived datatype of 16 bytes");
  expect_error(MPIX_Allreduce_many(&terms[1], 1, terms.data(), 1, MPI_DOUBLE, MPI_SUM, world), MPI_ERR_OP,
               "MPIX_Op_bind");
  expect_error(MPIX_Allreduce_many(&terms[1], -1, terms.data(), 1, MPI_DOUBLE, bound("dd_sum"), world),
               MPI_ERR_COUNT, "negative");
  expect(sum("dd_sum", MPI_DOUBLE) == MPI_SUCCESS, "a right call after wrong ones");
  MPI_Type_free(&pair);
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  const std::map<std::string, void (*)()> cases{{"exact", exact},
                                                {"outside_collectives", outside_collectives},
                                                {"mixed", mixed},
                                                {"disagree", disagree},
                                                {"misuse", misuse}};
  cases.at(argv[1])();
  MPI_Finalize();
} catch (const std::exception& error) {
  expect(false, error.what());
}
