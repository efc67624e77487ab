/* fft [SIDE [STEPS]]: follows a wave under the 2-D nonlinear Schroedinger equation by the split-step Fourier
 * method, on any number of ranks. Each step is a 2-D FFT, its inverse, and a sum that watches the norm. */
#include <math.h>
#include <string.h>

#include "../support.h"
#include "plane.h"

enum { probes = 8, most_side = 32768 };
static const double time_step = 1e-3, tolerance = 1e-10;

static double squared(Complex value) { return creal(value) * creal(value) + cimag(value) * cimag(value); }

static double norm_of(const Plane* plane) {
  double sum = 0;
  for (int i = 0; i < plane->count; ++i) sum += squared(plane->values[i]);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

/* A smooth bump, with noise so that every wave number takes part. */
static void set_initial_wave(Plane* plane) {
  for (int i = 0; i < plane->count; ++i) {
    const int x = plane->x.first + i % plane->x.span, y = plane->y.first + i / plane->x.span;
    const double u = (double)x / plane->side - 0.5, v = (double)y / plane->side - 0.4;
    plane->values[i] = 3 * exp(-40 * (u * u + v * v)) + 0.1 * (noise(x, 2 * y) + I * noise(x, 2 * y + 1));
  }
}

/* What a step does to each of this rank's wave numbers, with the scale of the two transforms. */
static Complex* dispersion_create(const Plane* plane) {
  const int side = plane->side;
  Complex* factors = allocate(plane->count, sizeof(Complex));
  for (int i = 0; i < plane->count; ++i) {
    const int x = plane->x.first + i / plane->y.span, y = plane->y.first + i % plane->y.span;
    const double kx = x <= side / 2 ? x : x - side, ky = y <= side / 2 ? y : y - side;
    factors[i] = cexp(-I * time_step * (kx * kx + ky * ky) / 2) / side / side;
  }
  return factors;
}

static void step(Plane* plane, const Complex* dispersion) {
  for (int i = 0; i < plane->count; ++i) plane->values[i] *= cexp(I * time_step * squared(plane->values[i]));
  plane_transform(plane, forward);
  for (int i = 0; i < plane->count; ++i) plane->values[i] *= dispersion[i];
  plane_transform(plane, backward);
}

/* This rank's part of one Fourier coefficient, from its definition. */
static Complex direct_sum(const Plane* plane, const Complex* space, long long kx, long long ky) {
  Complex sum = 0;
  for (int i = 0; i < plane->count; ++i) {
    const int x = plane->x.first + i % plane->x.span, y = plane->y.first + i / plane->x.span;
    sum += space[i] * conj(plane->roots[(kx * x + ky * y) & (plane->side - 1)]);
  }
  return sum;
}

/* Compares some coefficients with their definition, and a round trip with where it began. */
static double transform_error(Plane* plane, double norm) {
  Complex* space = allocate(plane->count, sizeof(Complex));
  memcpy(space, plane->values, plane->count * sizeof(Complex));
  Complex differences[probes + 1] = {0};
  plane_transform(plane, forward);
  for (int probe = 0; probe < probes; ++probe) {
    const int kx = (int)(fabs(noise(probe, 0)) * (plane->side - 1)), x = kx - plane->x.first;
    const int ky = (int)(fabs(noise(probe, 1)) * (plane->side - 1)), y = ky - plane->y.first;
    const int is_own = x >= 0 && x < plane->x.span && y >= 0 && y < plane->y.span;
    differences[probe] =
        direct_sum(plane, space, kx, ky) - (is_own ? plane->values[x * plane->y.span + y] : 0);
  }
  plane_transform(plane, backward);
  for (int i = 0; i < plane->count; ++i) {
    differences[probes] += squared(plane->values[i] / plane->side / plane->side - space[i]);
  }
  free(space);

  MPI_Allreduce(MPI_IN_PLACE, differences, probes + 1, MPI_C_DOUBLE_COMPLEX, MPI_SUM, MPI_COMM_WORLD);
  double error = creal(differences[probes]);
  for (int probe = 0; probe < probes; ++probe) error += squared(differences[probe] / plane->side);
  return sqrt(error / norm);
}

static int run(int rank, int side, int steps) {
  Plane plane = plane_create(side);
  Complex* dispersion = dispersion_create(&plane);
  set_initial_wave(&plane);
  const double norm = norm_of(&plane);

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  double drift = 0; /* the equation keeps the norm, and so does the method */
  for (int i = 0; i < steps && drift <= tolerance; ++i) {
    step(&plane, dispersion);
    drift = fabs(norm_of(&plane) / norm - 1) / (i + 1);
  }
  const double slowest = longest_since(start);

  const double error = transform_error(&plane, norm);
  const int is_right = drift <= tolerance && error <= tolerance;
  if (rank == 0) {
    printf("fft: %d x %d points on a %d x %d grid of ranks\n", side, side, plane.y.members, plane.x.members);
    printf("fft: drift of the norm %.1e a step, error of the transform %.1e: %s\n", drift, error,
           is_right ? "right" : "WRONG");
    printf("fft: %d steps took %.3f us\n", steps, slowest * 1e6);
  }
  free(dispersion);
  plane_free(&plane);
  return is_right ? 0 : 1;
}

int main(int argc, char** argv) {
  const int side = count_argument(argc, argv, 1, 512, most_side),
            steps = count_argument(argc, argv, 2, 8, 1000000);
  int rank = 0, status = 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc <= 3 && side > 0 && (side & (side - 1)) == 0 && steps > 0) {
    status = run(rank, side, steps);
  } else if (rank == 0) {
    fprintf(stderr, "usage: fft [SIDE [STEPS]]; SIDE is a power of two up to %d, STEPS 1 to 1000000\n",
            most_side);
  }
  MPI_Finalize();
  return status;
}
