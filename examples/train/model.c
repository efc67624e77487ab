#include "model.h"

#include <math.h>
#include <string.h>

#include "../support.h"

enum { weight_stream, input_stream };

static size_t units(const Model* model) { return (size_t)model->batch * model->width; }

float* resident_floats(size_t count) {
  enum { floats_a_page = 4096 / sizeof(float) };
  float* const floats = calloc(count + 1, sizeof(float));
  if (floats == NULL) {
    fprintf(stderr, "out of memory\n");
    exit(1);
  }
  volatile float* const touched = floats; /* or the compiler would leave out writing 0 over 0 */
  for (size_t i = 0; i < count; i += floats_a_page) touched[i] = 0;
  touched[count] = 0;
  return floats;
}

Model model_create(int width, int layers, int batch) {
  Model model = {.width = width, .layers = layers, .batch = batch, .layer_size = (size_t)width * (width + 1)};
  model.size = model.layer_size * layers;
  model.weights = resident_floats(model.size);
  model.gradients = resident_floats(model.size);
  model.values = resident_floats(units(&model) * (layers + 1));
  model.slopes = resident_floats(units(&model) * layers);
  model.errors = resident_floats(units(&model));
  model.deltas = resident_floats(units(&model));
  model.targets = resident_floats(units(&model));
  return model;
}

void model_free(Model* model) {
  float* const all[] = {model->weights, model->gradients, model->values, model->slopes,
                        model->errors,  model->deltas,    model->targets};
  for (size_t i = 0; i < sizeof all / sizeof *all; ++i) free(all[i]);
}

void model_randomise(Model* model) {
  const double scale = 1 / sqrt((double)model->width * model->layers);
  for (size_t i = 0; i < model->size; ++i) model->weights[i] = (float)(scale * noise(weight_stream, i));
}

/* Each target mixes three neighbouring inputs. */
void model_load_batch(Model* model, size_t first) {
  const int width = model->width;
  for (int sample = 0; sample < model->batch; ++sample) {
    float *input = model->values + (size_t)sample * width, *target = model->targets + (size_t)sample * width;
    for (int i = 0; i < width; ++i) input[i] = (float)noise(input_stream, (first + sample) * width + i);
    for (int i = 0; i < width; ++i)
      target[i] = input[(i + 1) % width] - 0.5F * input[i] * input[(i + 2) % width];
  }
}

static void add_scaled(float* restrict sum, float factor, const float* restrict row, int width) {
  for (int i = 0; i < width; ++i) sum[i] += factor * row[i];
}

/* In eight lanes, which a compiler may turn into vectors without reordering a sum. */
static float dot(const float* left, const float* right, int width) {
  enum { lanes = 8 };
  float sums[lanes] = {0}, sum = 0;
  int i = 0;
  for (; i + lanes <= width; i += lanes) {
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += left[i + lane] * right[i + lane];
  }
  for (; i < width; ++i) sum += left[i] * right[i];
  for (int lane = 0; lane < lanes; ++lane) sum += sums[lane];
  return sum;
}

static void forward_layer(Model* model, int layer) {
  const int width = model->width;
  const float* weights = model->weights + layer * model->layer_size;
  for (size_t first = layer * units(model); first < (layer + 1) * units(model); first += width) {
    const float* input = model->values + first;
    float *output = model->values + first + units(model), *slopes = model->slopes + first;
    memcpy(output, weights + (size_t)width * width, width * sizeof(float));
    for (int i = 0; i < width; ++i) add_scaled(output, input[i], weights + (size_t)i * width, width);
    for (int i = 0; i < width; ++i) {
      const float damping = 1 / (1 + fabsf(output[i]));
      slopes[i] = damping * damping;
      output[i] = input[i] + output[i] * damping;
    }
  }
}

double model_forward(Model* model) {
  for (int layer = 0; layer < model->layers; ++layer) forward_layer(model, layer);
  const float* output = model->values + model->layers * units(model);
  double loss = 0;
  for (size_t i = 0; i < units(model); ++i) {
    model->errors[i] = output[i] - model->targets[i];
    loss += 0.5 * model->errors[i] * model->errors[i];
  }
  return loss;
}

void model_backward(Model* model, int layer) {
  const int width = model->width;
  const float *weights = model->weights + layer * model->layer_size,
              *inputs = model->values + layer * units(model);
  float* gradients = model->gradients + layer * model->layer_size;
  memset(gradients, 0, model->layer_size * sizeof(float));
  for (size_t i = 0; i < units(model); ++i)
    model->deltas[i] = model->errors[i] * model->slopes[layer * units(model) + i];
  for (size_t first = 0; first < units(model); first += width) {
    const float* deltas = model->deltas + first;
    add_scaled(gradients + (size_t)width * width, 1, deltas, width);
    for (int i = 0; i < width; ++i) {
      add_scaled(gradients + (size_t)i * width, inputs[first + i], deltas, width);
      model->errors[first + i] += dot(weights + (size_t)i * width, deltas, width);
    }
  }
}
