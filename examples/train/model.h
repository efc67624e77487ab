/* A residual network in single precision: each layer adds softsign(W x + b) to its input x. No MPI here. */
#pragma once

#include <stddef.h>

typedef struct {
  int width, layers, batch;
  size_t layer_size, size;    /* in parameters: a layer has W, by input, and then b */
  float *weights, *gradients; /* by layer */
  float* values;              /* by layer, sample and unit: the layers' inputs, and then the output */
  float *slopes, *errors, *deltas, *targets;
} Model;

/* Zeroes whose pages are in memory, so that their first use takes no page faults. */
float* resident_floats(size_t count);

Model model_create(int width, int layers, int batch);
void model_free(Model* model);
void model_randomise(Model* model);

/* Samples `first` to `first + batch - 1` of a made-up regression task. */
void model_load_batch(Model* model, size_t first);

/* The loss: half the squared error, summed over the batch. */
double model_forward(Model* model);

/* After model_forward, from the last layer to the first. Sets that layer's gradients. */
void model_backward(Model* model, int layer);
