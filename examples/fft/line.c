#include "line.h"

#include <math.h>

#include "../support.h"

Complex* roots_create(int length) {
  Complex* roots = allocate(length, sizeof(Complex));
  for (int k = 0; k < length; ++k) roots[k] = cexp(2 * acos(-1) * I * k / length);
  return roots;
}

static void reverse_index_bits(Complex* line, int length) {
  for (int index = 0, reversed = 0; index < length; ++index) {
    if (index < reversed) {
      const Complex other = line[index];
      line[index] = line[reversed];
      line[reversed] = other;
    }
    int bit = length / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
  }
}

/* Cooley and Tukey's, of radix 2. */
void transform_line(Complex* line, int length, const Complex* roots, Direction direction) {
  reverse_index_bits(line, length);
  for (int half = 1; half < length; half *= 2) {
    const int stride = length / (2 * half);
    for (int k = 0; k < half; ++k) {
      const Complex root = direction == forward ? conj(roots[k * stride]) : roots[k * stride];
      for (Complex* pair = line + k; pair < line + length; pair += 2 * half) {
        const Complex turned = root * pair[half];
        pair[half] = pair[0] - turned;
        pair[0] += turned;
      }
    }
  }
}
