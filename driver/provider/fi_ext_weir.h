/* What the weir provider adds to libfabric. fi_weir(7) describes it. */
#ifndef FI_EXT_WEIR_H
#define FI_EXT_WEIR_H

#include <rdma/fi_collective.h>

/* Further values of enum fi_op. An element is a pair twice as wide as the datatype: the value, then an int32
 * index. */
#define FI_WEIR_MINLOC 32
#define FI_WEIR_MAXLOC 33

/* The switch's custom operators follow from this value, in the order of its configuration. They take
 * FI_UINT8. */
#define FI_WEIR_CUSTOM 48
#define FI_WEIR_MAX_CUSTOM 4

/* Further values of enum fi_datatype, with the numbers that libfabric 2.0 gave them. */
#define FI_WEIR_FLOAT16 16
#define FI_WEIR_BFLOAT16 17

/* Why a collective failed, as a negative return value or as `err` of an error completion. All members get the
 * same. */
#define FI_WEIR_NO_ENTRY FI_ENOSPC    /* a group table is full; no buffer was touched */
#define FI_WEIR_NO_WINDOW FI_EBUSY    /* no stream window is free; no buffer was touched */
#define FI_WEIR_BROKEN FI_ESHUTDOWN   /* the group had a mismatch before; no buffer was touched */
#define FI_WEIR_MISMATCH FI_EREMOTEIO /* members disagreed on kind, root, length, operator or type */

/* Collectives with a count for each member, whose blocks lie end to end. Get them with fi_open_ops on the
 * endpoint. */
#define FI_WEIR_UNEVEN_OPS "weir_uneven_collectives"

struct fi_weir_uneven_ops {
  size_t size;
  ssize_t (*allgather)(struct fid_ep* ep, const void* buf, void* result, const size_t* counts,
                       fi_addr_t coll_addr, enum fi_datatype datatype, uint64_t flags, void* context);
  ssize_t (*reduce_scatter)(struct fid_ep* ep, const void* buf, void* result, const size_t* counts,
                            fi_addr_t coll_addr, enum fi_datatype datatype, enum fi_op op, uint64_t flags,
                            void* context);
  ssize_t (*gather)(struct fid_ep* ep, const void* buf, void* result, const size_t* counts,
                    fi_addr_t coll_addr, fi_addr_t root_addr, enum fi_datatype datatype, uint64_t flags,
                    void* context);
  ssize_t (*scatter)(struct fid_ep* ep, const void* buf, void* result, const size_t* counts,
                     fi_addr_t coll_addr, fi_addr_t root_addr, enum fi_datatype datatype, uint64_t flags,
                     void* context);
};

#endif
