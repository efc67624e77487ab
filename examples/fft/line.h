/* The transform of one line, on one rank. */
#pragma once

#include <complex.h>

typedef double complex Complex;

typedef enum { forward = -1, backward = 1 } Direction;

/* exp(2 pi i k / length), for every k below the length. */
Complex* roots_create(int length);

/* In place and unscaled. The length is a power of two. */
void transform_line(Complex* line, int length, const Complex* roots, Direction direction);
