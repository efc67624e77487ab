// Rules in a communicator's info, and ranks that share a host.
#include <array>
#include <cstdio>

#include "tests/mpi/cases/trial.hpp"

namespace weir::test {
namespace {

constexpr const char* rules_key = "weir_collectives";

class Rules {
 public:
  explicit Rules(const char* text) {
    MPI_Info_create(&info_);
    MPI_Info_set(info_, rules_key, text);
  }
  Rules(const Rules&) = delete;
  ~Rules() { MPI_Info_free(&info_); }

  operator MPI_Info() const { return info_; }

 private:
  MPI_Info info_ = MPI_INFO_NULL;
};

std::string rules_of(MPI_Comm comm) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Comm_get_info(comm, &info);
  std::array<char, 200> text{};
  int length = text.size(), found = 0;
  MPI_Info_get_string(info, rules_key, &length, text.data(), &found);
  MPI_Info_free(&info);
  return text.data();
}

// Sums of 4 B and 400 B on a communicator with rules, one of 4 B after they change, and one on the world.
void hints(const World& /*world*/) {
  const char* const first = "allreduce :64 k-nomial radix=3; allreduce 65: mpich";
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, Rules(first), &comm);
  require(rules_of(comm) == first && rules_of(MPI_COMM_WORLD).empty());
  check_sum(comm);
  run(comm, {.count = 100});
  MPI_Comm_set_info(comm, Rules("all switch"));
  check_sum(comm);
  check_sum(MPI_COMM_WORLD);
  MPI_Comm_free(&comm);
}

// One call, with the same buffers and handles each time, whose meaning changes. The rules do, and then the
// members.
void repeats(const World& world) {
  int value = 0;
  const auto sum_on = [&](MPI_Comm comm) {
    value = 1;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
    require(value == size_of(comm));
  };
  for (const int parts : {1, 2}) {
    MPI_Comm comm = split_world(world.rank % parts, 0);
    for (const char* rules : {"", "all host"}) {
      MPI_Comm_set_info(comm, Rules(rules));
      for (int turn = 0; turn < 3; ++turn) sum_on(comm);
    }
    MPI_Comm_free(&comm);
  }
}

void bad_hints(const World& /*world*/) {
  const auto names_it = [](int error) {
    return class_of(error) == MPI_ERR_INFO_VALUE &&
           text_of(error).find("did you mean 'k-ring'") != std::string::npos;
  };
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, Rules("allreduce kring"), &comm);
  require(names_it(MPI_Barrier(comm)));
  require(names_it(MPI_Comm_set_info(comm, Rules("bcast k-rign"))));
  require(MPI_Comm_set_info(comm, Rules("")) == MPI_SUCCESS);
  check_sum(comm);
  MPI_Comm_free(&comm);
}

// Of the ten kinds, for a rule to choose their algorithms.
void all_kinds(const World& world) {
  for (const bool in_place : {false, true}) {
    run_all_kinds(MPI_COMM_WORLD,
                  {.count = world.number, .root = world.size - 2, .in_place = in_place, .derived = in_place});
  }
}

// On a communicator whose neighbours in rank are on different hosts.
void interleaved(const World& world) {
  MPI_Comm comm = split_world(0, world.rank % 3);
  for (int root = 0; root < world.size; root += 3) {
    run_all_kinds(comm, {.count = world.number, .root = root, .in_place = root % 2 == 1, .derived = true});
  }
  MPI_Comm_free(&comm);
}

// The number is the ranks a host.
void hosts(const World& world) {
  const int host = world.rank / world.number, first = host * world.number;
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  require(name.data() == "host" + std::to_string(host));

  MPI_Comm shared = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
  require(rank_in(shared) == world.rank - first &&
          size_of(shared) == std::min(world.number, world.size - first));
  check_sum(shared);

  int* own = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, shared, &own, &window);
  *own = 100 + world.rank;
  MPI_Win_fence(0, window);
  for (int other = 0; other < size_of(shared); ++other) {
    MPI_Aint bytes = 0;
    int unit = 0, *theirs = nullptr;
    MPI_Win_shared_query(window, other, &bytes, &unit, &theirs);
    require(*theirs == 100 + first + other);
  }
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Comm_free(&shared);
}

// Rank 1 expects more, or with the number 1 less, than the root broadcasts.
void unequal_lengths(const World& world) {
  std::array<int, 3> values{};
  MPI_Bcast(values.data(), world.rank != 1 ? 2 : world.number == 1 ? 1 : 3, MPI_INT, 0, MPI_COMM_WORLD);
}

}  // namespace

Cases choice_cases() {
  return {{"hints", hints},
          {"repeats", repeats},
          {"bad_hints", bad_hints},
          {"all_kinds", all_kinds},
          {"interleaved", interleaved},
          {"hosts", hosts},
          {"unequal_lengths", unequal_lengths}};
}

}  // namespace weir::test
