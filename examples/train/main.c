/* train [STEPS [WIDTH [LAYERS [BATCH [BUCKET_KIB]]]]]: data-parallel training. Each rank has the whole
 * network and its own samples. As the backward pass fills a bucket of gradients, a non-blocking allreduce
 * starts to sum it, while the pass goes on through the layers before. */
#include <math.h>
#include <string.h>

#include "../support.h"
#include "model.h"

enum { batches_an_epoch = 4 };
static const double momentum = 0.5, tolerance = 2e-3;

typedef struct {
  Model model;
  MPI_Comm replicas;
  int rank, ranks;
  size_t bucket_size; /* in parameters; a bucket closes with the layer that fills it */
  int buckets;
  MPI_Request* requests;
  float* velocity;
} Trainer;

static void load_batch(Trainer* trainer, int step) {
  const size_t batch = (size_t)(step % batches_an_epoch) * trainer->ranks + trainer->rank;
  model_load_batch(&trainer->model, batch * trainer->model.batch);
}

static double total_loss(Trainer* trainer) {
  double loss = model_forward(&trainer->model);
  MPI_Allreduce(MPI_IN_PLACE, &loss, 1, MPI_DOUBLE, MPI_SUM, trainer->replicas);
  return loss;
}

/* Leaves the gradients of the loss over all ranks' batches. */
static void backward_pass(Trainer* trainer) {
  Model* model = &trainer->model;
  size_t end = model->size;
  int started = 0;
  for (int layer = model->layers - 1; layer >= 0; --layer) {
    model_backward(model, layer);
    const size_t first = layer * model->layer_size;
    if (end - first >= trainer->bucket_size || layer == 0) {
      MPI_Iallreduce(MPI_IN_PLACE, model->gradients + first, (int)(end - first), MPI_FLOAT, MPI_SUM,
                     trainer->replicas, &trainer->requests[started++]);
      end = first;
    }
    /* A collective that runs on the hosts moves only inside MPI's calls. */
    for (int bucket = 0, is_done = 0; bucket < started; ++bucket) {
      MPI_Test(&trainer->requests[bucket], &is_done, MPI_STATUS_IGNORE);
    }
  }
  for (int bucket = 0; bucket < started; ++bucket) MPI_Wait(&trainer->requests[bucket], MPI_STATUS_IGNORE);
  trainer->buckets = started;
}

/* Returns the loss before it. */
static double train_step(Trainer* trainer, int step) {
  Model* model = &trainer->model;
  load_batch(trainer, step);
  double loss = model_forward(model);
  backward_pass(trainer);

  /* The loss curves more with each layer, and with units that outnumber the samples. */
  const double samples = (double)model->batch * trainer->ranks;
  const float rate = (float)(0.3 / model->layers / (samples + model->width));
  for (size_t i = 0; i < model->size; ++i) {
    trainer->velocity[i] = (float)momentum * trainer->velocity[i] - rate * model->gradients[i];
    model->weights[i] += trainer->velocity[i];
  }
  MPI_Allreduce(MPI_IN_PLACE, &loss, 1, MPI_DOUBLE, MPI_SUM, trainer->replicas);
  return loss;
}

static int replicas_agree(const Trainer* trainer) {
  uint64_t hash = 0;
  for (size_t i = 0; i < trainer->model.size; ++i) {
    uint32_t bits = 0;
    memcpy(&bits, &trainer->model.weights[i], sizeof bits);
    hash = (hash ^ hash >> 32 ^ bits) * 0x100000001b3;
  }
  uint64_t both[2] = {hash, ~hash};
  MPI_Allreduce(MPI_IN_PLACE, both, 2, MPI_UINT64_T, MPI_BAND, trainer->replicas);
  return both[0] == ~both[1];
}

static void move_along_gradient(Model* model, double distance) {
  for (size_t i = 0; i < model->size; ++i) model->weights[i] += (float)distance * model->gradients[i];
}

/* Along the gradient the loss must rise at the gradient's squared length: a test of the backward pass and of
 * the sums over ranks that uses neither. It needs a gradient well above rounding, as before training. */
static double gradient_error(Trainer* trainer) {
  Model* model = &trainer->model;
  load_batch(trainer, 0);
  const double loss = total_loss(trainer);
  backward_pass(trainer);
  double slope = 0;
  for (size_t i = 0; i < model->size; ++i) slope += (double)model->gradients[i] * model->gradients[i];
  const double distance = 2e-3 * loss / slope;
  move_along_gradient(model, distance);
  const double ahead = total_loss(trainer);
  move_along_gradient(model, -2 * distance);
  const double behind = total_loss(trainer);
  move_along_gradient(model, distance);
  return fabs((ahead - behind) / (2 * distance) / slope - 1);
}

static int run(Trainer* trainer, int steps) {
  Model* model = &trainer->model;
  if (trainer->rank == 0) model_randomise(model);
  MPI_Bcast(model->weights, (int)model->size, MPI_FLOAT, 0, trainer->replicas);
  const double error = gradient_error(trainer);

  MPI_Barrier(trainer->replicas);
  const double start = MPI_Wtime();
  const double first_loss = train_step(trainer, 0);
  for (int step = 1; step < steps; ++step) train_step(trainer, step);
  const double slowest = longest_since(start);

  load_batch(trainer, 0);
  const int agree = replicas_agree(trainer);
  const double loss = total_loss(trainer);
  const int is_right = agree && loss < first_loss && error <= tolerance;
  if (trainer->rank == 0) {
    const double samples = (double)model->batch * trainer->ranks;
    printf("train: %zu parameters in %d buckets, on %d ranks with %d samples each\n", model->size,
           trainer->buckets, trainer->ranks, model->batch);
    printf("train: loss from %.3f to %.3f, replicas %s, error of the gradient %.1e: %s\n",
           first_loss / samples, loss / samples, agree ? "equal" : "unequal", error,
           is_right ? "right" : "WRONG");
    printf("train: %d steps took %.3f us\n", steps, slowest * 1e6);
  }
  return is_right ? 0 : 1;
}

int main(int argc, char** argv) {
  const int steps = count_argument(argc, argv, 1, 8, 1000000),
            width = count_argument(argc, argv, 2, 128, 4096);
  const int layers = count_argument(argc, argv, 3, 8, 100), batch = count_argument(argc, argv, 4, 4, 4096);
  const int bucket_kib = count_argument(argc, argv, 5, 128, 1000000);
  Trainer trainer = {.bucket_size = (size_t)bucket_kib * 1024 / sizeof(float)};
  const int is_valid = argc <= 6 && steps > 0 && width > 0 && layers > 0 && batch > 0 && bucket_kib > 0;
  if (is_valid) { /* before MPI_Init, so that page faults are no part of any time */
    trainer.model = model_create(width, layers, batch);
    trainer.velocity = resident_floats(trainer.model.size);
  }
  int status = 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &trainer.replicas);
  MPI_Comm_set_name(trainer.replicas, "replicas");
  MPI_Comm_rank(trainer.replicas, &trainer.rank);
  MPI_Comm_size(trainer.replicas, &trainer.ranks);
  if (is_valid) {
    trainer.requests = allocate(layers, sizeof(MPI_Request));
    status = run(&trainer, steps);
    free(trainer.velocity);
    free(trainer.requests);
    model_free(&trainer.model);
  } else if (trainer.rank == 0) {
    fprintf(stderr,
            "usage: train [STEPS [WIDTH [LAYERS [BATCH [BUCKET_KIB]]]]], from 1 to 1000000, 4096, 100, 4096 "
            "and 1000000\n");
  }
  MPI_Comm_free(&trainer.replicas);
  MPI_Finalize();
  return status;
}
