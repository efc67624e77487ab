// The life of groups: too few of them, many in turn, late members and members that disagree.
#include <unistd.h>

#include <deque>

#include "tests/mpi/cases/trial.hpp"

namespace weir::test {
namespace {

// Five communicators, three rounds of three allreduces on each. The number is their count.
void table_full(const World& world) {
  std::vector<MPI_Comm> comms(5);
  for (MPI_Comm& comm : comms) comm = duplicate_world();
  for (int round = 0; round < 3; ++round) {
    std::deque<Trial> trials;
    for (const MPI_Comm comm : comms) {
      trials.emplace_back(comm, Plan{.form = Form::nonblocking, .count = world.number, .seed = trials.size()})
          .start();
      // Some ranks so learn of a refusal before their next call, and others after.
      if (world.rank == round) trials.back().finish();
      trials.emplace_back(comm, Plan{.form = Form::nonblocking, .count = world.number, .seed = trials.size()})
          .start();
    }
    for (const MPI_Comm comm : comms) run(comm, {.count = world.number});
    for (Trial& trial : trials) trial.finish();
  }
  for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);
}

void churn(const World& world) {
  for (int round = 0; round < world.number; ++round) {
    MPI_Comm comm = split_world(world.rank >> (round % 2) & 1, round % 3 == 0 ? -world.rank : 0);
    run(comm, {.kind = Kind::reduce, .form = Form(round % 3), .root = round % 2});
    MPI_Comm_free(&comm);
  }
}

void teardown(const World& world) {
  std::array comms{duplicate_world(), split_world(world.rank % 2, 0), duplicate_world()};
  for (const MPI_Comm comm : comms) check_sum(comm);
  MPI_Request leaked = MPI_REQUEST_NULL;
  MPI_Barrier_init(comms[2], MPI_INFO_NULL, &leaked);
  MPI_Start(&leaked);
  MPI_Wait(&leaked, MPI_STATUS_IGNORE);
  usleep(300 * world.rank);
  MPI_Comm_free(&comms[0]);
  usleep(500 * (world.size - world.rank));
  MPI_Comm_free(&comms[1]);
}

void start_order(const World& world) {
  for (int kind = 0; kind < kind_count; ++kind) {
    Trial a(MPI_COMM_WORLD, {.kind = Kind(kind), .form = Form::persistent, .count = 4, .seed = 1});
    Trial b(MPI_COMM_WORLD, {.kind = Kind(kind), .form = Form::persistent, .count = 4, .seed = 2});
    for (int round = 0; round < 2; ++round) {
      const bool b_first = (world.rank + round) % 2 == 1;
      (b_first ? b : a).start();
      (b_first ? a : b).start();
      a.finish();
      b.finish();
    }
  }
}

// The others run collectives and messages of their own while they wait for the last rank.
void late_rank(const World& world) {
  const bool is_late = world.rank == world.size - 1;
  MPI_Comm punctual = split_world(is_late ? MPI_UNDEFINED : 0, 0);
  const double start = MPI_Wtime();
  if (is_late) sleep(3);
  Trial waiting(MPI_COMM_WORLD, {.form = Form::nonblocking, .count = 5000});
  waiting.start();
  if (!is_late) {
    for (const Kind kind : {Kind::allreduce, Kind::allgather}) run(punctual, {.kind = kind, .count = 600});
    require(MPI_Wtime() - start < 1e-3);
    MPI_Comm_free(&punctual);
  }
  waiting.finish();
  require(MPI_Wtime() - start > 2.999);
}

// Rank 1 differs from the others in one thing, named by the number: kind, root, length, operator or datatype.
int disagree(const World& world, MPI_Comm comm, MPI_Request* request, std::array<int, 8>& out) {
  static const std::array<int, 8> in{};
  const auto differs = [&](int thing) { return world.rank == 1 && world.number == thing; };
  const MPI_Datatype type = differs(4) ? MPI_FLOAT : MPI_INT;
  const MPI_Op op = differs(3) ? MPI_MAX : MPI_SUM;
  if (differs(0)) return MPI_Iallreduce(in.data(), out.data(), 2, type, op, comm, request);
  return MPI_Ireduce(in.data(), out.data(), differs(2) ? 3 : 2, type, op, differs(1) ? 1 : 0, comm, request);
}

void mismatch(const World& world) {
  MPI_Comm comm = duplicate_world();
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Request request = MPI_REQUEST_NULL;
  std::array<int, 8> out{};
  require(disagree(world, comm, &request, out) == MPI_SUCCESS);
  const int error = MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(class_of(error) == MPI_ERR_NOT_SAME && text_of(error).find("do not match") != std::string::npos,
          text_of(error));
  check_sum(comm);
  MPI_Comm_free(&comm);
}

// The ranks of the second host take another operator than the rest.
void mismatch_of_hosts(const World& world) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int in = 1, out = 0;
  const MPI_Op op = world.rank / 2 == 1 ? MPI_MAX : MPI_SUM;
  require(class_of(MPI_Reduce(&in, &out, 1, MPI_INT, op, 1, MPI_COMM_WORLD)) == MPI_ERR_NOT_SAME);
  check_sum(MPI_COMM_WORLD);
}

void fatal_mismatch(const World& world) {
  std::array<int, 2> values{};
  MPI_Bcast(values.data(), world.rank == 1 ? 2 : 1, MPI_INT, 0, MPI_COMM_WORLD);
}

// More than the NIC's queue holds. Each collective has its own length and sum, and the last is awaited first.
void many_under_way(const World& world) {
  std::vector<std::vector<int>> values(world.number);
  std::vector<MPI_Request> requests(world.number);
  for (int each = 0; each < world.number; ++each) {
    values[each].assign(1 + each * 37 % 1500, each);
    (each % 3 == 0 ? MPI_Iscan : MPI_Iallreduce)(MPI_IN_PLACE, values[each].data(), std::ssize(values[each]),
                                                 MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[each]);
  }
  for (int each = world.number - 1; each >= 0; --each) {
    MPI_Wait(&requests[each], MPI_STATUS_IGNORE);
    const int sum = each * (each % 3 == 0 ? world.rank + 1 : world.size);
    require(values[each] == std::vector(values[each].size(), sum));
  }
}

}  // namespace

Cases group_cases() {
  return {{"table_full", table_full},
          {"churn", churn},
          {"teardown", teardown},
          {"start_order", start_order},
          {"many_under_way", many_under_way},
          {"late_rank", late_rank},
          {"mismatch", mismatch},
          {"fatal_mismatch", fatal_mismatch},
          {"mismatch_of_hosts", mismatch_of_hosts}};
}

}  // namespace weir::test
