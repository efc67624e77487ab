// Random communicators, collectives, forms, datatypes, operators, sizes, roots and start orders. The number
// is the seed.
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <memory>

#include "tests/mpi/cases/trial.hpp"

namespace weir::test {
namespace {

constexpr int rounds = 4;
constexpr int communicators_a_round = 3;
constexpr int trials_a_round = 16;

template <class Value>
const Value& any_of(const std::vector<Value>& values, Random& random) {
  return values[random() % values.size()];
}

// Every rank draws for all, so that they stay in step.
MPI_Comm random_communicator(const World& world, Random& shared) {
  const int colours = 1 + shared() % 3;
  Random own(shared() + world.rank);
  const int colour = own() % colours;
  return split_world(colour, own() % 100);
}

Plan random_plan(Random& random, int members) {
  Plan plan{.kind = Kind(random() % kind_count), .form = Form(random() % 3)};
  plan.count = random() % any_of<int>({3, 20, 300, 3000}, random);
  plan.root = random() % members;
  plan.in_place = random() % 3 == 0;
  plan.large = random() % 2 == 0;
  plan.derived = true;
  // Half are what every switch computes.
  const bool common = random() % 2 == 0;
  const auto& elements = random() % 20 == 0 && !common ? host_elements() : switch_elements();
  plan.element = &elements[random() % (common ? 6 : elements.size())];
  plan.op = plan.element->ops[random() % (common ? 3 : plan.element->ops.size())];
  plan.seed = random() % 1'000'000;
  return plan;
}

// Non-blocking calls keep their order within a communicator. Nothing else binds the order of starts.
void start_in_own_order(std::vector<std::deque<Trial*>> queues, Random& own) {
  while (std::erase_if(queues, [](const auto& queue) { return queue.empty(); }), !queues.empty()) {
    std::deque<Trial*>& queue = queues[own() % queues.size()];
    if (own() % 4 == 0) usleep(own() % 20);
    queue.front()->start();
    queue.pop_front();
  }
}

void finish_in_own_order(std::vector<Trial*> trials, Random& own) {
  std::ranges::shuffle(trials, own);
  for (Trial* trial : trials) trial->finish();
}

void run_round(const World& world, Random& shared, Random& own) {
  std::vector<MPI_Comm> comms(communicators_a_round);
  for (MPI_Comm& comm : comms) comm = random_communicator(world, shared);

  std::vector<std::unique_ptr<Trial>> trials;
  std::vector<std::deque<Trial*>> queues(comms.size());
  std::vector<Trial*> blocking, started, persistent;
  for (int i = 0; i < trials_a_round; ++i) {
    const std::size_t which = shared() % comms.size();
    Random random(shared());
    const Plan plan = random_plan(random, size_of(comms[which]));
    Trial* const trial = trials.emplace_back(std::make_unique<Trial>(comms[which], plan)).get();
    (plan.form == Form::blocking ? blocking : started).push_back(trial);
    if (plan.form == Form::nonblocking) queues[which].push_back(trial);
    if (plan.form == Form::persistent) {
      queues.push_back({trial});
      persistent.push_back(trial);
    }
  }

  start_in_own_order(queues, own);
  for (Trial* trial : blocking) {
    trial->start();
    trial->finish();
  }
  for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);  // with collectives under way
  finish_in_own_order(started, own);
  start_in_own_order({queues.begin() + communicators_a_round, queues.end()}, own);
  finish_in_own_order(persistent, own);
}

void random_collectives(const World& world) {
  Random shared(world.number);
  Random own(world.number * 10000 + world.rank + 1);
  for (int round = 0; round < rounds; ++round) run_round(world, shared, own);
}

}  // namespace

Cases random_cases() { return {{"random", random_collectives}}; }

}  // namespace weir::test
