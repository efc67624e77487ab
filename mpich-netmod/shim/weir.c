/* The shim, as one translation unit. A patch includes it in a file that MPICH already compiles, so that its
 * makefiles need not be generated again. */
#include "func_table.c" /* generated; brings netmod_inline.h, and that weir_impl.h */

/* Each part may use those above it. */
/* clang-format off */
#include "waiting.c"
#include "clock.c"
#include "objects.c"
#include "profile.c"
#include "requests.c"
#include "messages.c"
#include "collectives.c"
#include "lifetime.c"
#include "defaults.c"
/* clang-format on */
