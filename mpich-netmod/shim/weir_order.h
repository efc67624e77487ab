/* The switch's order, for MPICH's own minima and maxima: a NaN beats any number, and -0 is below +0. For
 * integers the compiler drops all but the comparison. */
#ifndef WEIR_ORDER_H
#define WEIR_ORDER_H

#include <math.h>

#define MPIDI_WEIR_SIGN(x) (signbit((double)(x)) ? -1 : 1)

/* Whether b takes a's place. `loses` is > for a minimum and < for a maximum. */
#define MPIDI_WEIR_YIELDS(a, loses, b)                                  \
  ((a) == (b) ? (a) == 0 && MPIDI_WEIR_SIGN(a) loses MPIDI_WEIR_SIGN(b) \
              : (a) == (a) && ((b) != (b) || (a)loses(b)))

/* All NaNs become the same one. */
#define MPIDI_WEIR_PICK(a, loses, b) \
  ((a) != (a) || (b) != (b) ? (__typeof__(a))nan("") : MPIDI_WEIR_YIELDS(a, loses, b) ? (b) : (a))

#define MPIDI_WEIR_MIN(a, b) MPIDI_WEIR_PICK(a, >, b)
#define MPIDI_WEIR_MAX(a, b) MPIDI_WEIR_PICK(a, <, b)

#endif
