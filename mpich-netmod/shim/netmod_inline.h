/* The entries that MPICH wants inline. Point-to-point, RMA and partitioned calls are its own, over our active
 * messages, and so are the collectives that it makes for itself. */
#ifndef WEIR_NETMOD_INLINE_H
#define WEIR_NETMOD_INLINE_H

#include "netmod_am_fallback.h"
#include "weir_noinline.h" /* generated */

#endif
