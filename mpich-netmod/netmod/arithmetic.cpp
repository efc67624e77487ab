#include "mpich-netmod/netmod/arithmetic.hpp"

#include <algorithm>
#include <array>

namespace weir::netmod {
namespace {

struct Operator {
  MPI_Op mpi;
  int fabric;
};

constexpr auto operators = std::to_array<Operator>({{MPI_SUM, FI_SUM},
                                                    {MPI_MAX, FI_MAX},
                                                    {MPI_MIN, FI_MIN},
                                                    {MPI_PROD, FI_PROD},
                                                    {MPI_LAND, FI_LAND},
                                                    {MPI_LOR, FI_LOR},
                                                    {MPI_LXOR, FI_LXOR},
                                                    {MPI_BAND, FI_BAND},
                                                    {MPI_BOR, FI_BOR},
                                                    {MPI_BXOR, FI_BXOR},
                                                    {MPI_MINLOC, FI_WEIR_MINLOC},
                                                    {MPI_MAXLOC, FI_WEIR_MAXLOC}});

struct Datatype {
  MPI_Datatype mpi;
  int fabric;
  Packing packing = Packing::bytes;
};

// Widths are those of 64-bit Linux, with gfortran's default kinds, whose .true. is 1 as the switch's is. The
// Fortran pairs of reals are missing because their index is a real too.
static_assert(sizeof(long) == 8 && sizeof(MPI_Aint) == 8 && sizeof(MPI_Fint) == 4);
constexpr auto datatypes = std::to_array<Datatype>({
    {MPI_DOUBLE, FI_DOUBLE},
    {MPI_DOUBLE_PRECISION, FI_DOUBLE},
    {MPI_REAL8, FI_DOUBLE},
    {MPI_FLOAT, FI_FLOAT},
    {MPI_REAL, FI_FLOAT},
    {MPI_REAL4, FI_FLOAT},
    {MPIX_C_FLOAT16, FI_WEIR_FLOAT16},

    {MPI_INT, FI_INT32},
    {MPI_INT32_T, FI_INT32},
    {MPI_INTEGER, FI_INT32},
    {MPI_INTEGER4, FI_INT32},
    {MPI_LOGICAL, FI_INT32},
    {MPI_UNSIGNED, FI_UINT32},
    {MPI_UINT32_T, FI_UINT32},

    {MPI_LONG, FI_INT64},
    {MPI_LONG_LONG, FI_INT64},
    {MPI_INT64_T, FI_INT64},
    {MPI_INTEGER8, FI_INT64},
    {MPI_AINT, FI_INT64},
    {MPI_OFFSET, FI_INT64},
    {MPI_COUNT, FI_INT64},
    {MPI_UNSIGNED_LONG, FI_UINT64},
    {MPI_UNSIGNED_LONG_LONG, FI_UINT64},
    {MPI_UINT64_T, FI_UINT64},

    {MPI_SHORT, FI_INT16},
    {MPI_INT16_T, FI_INT16},
    {MPI_INTEGER2, FI_INT16},
    {MPI_UNSIGNED_SHORT, FI_UINT16},
    {MPI_UINT16_T, FI_UINT16},

    {MPI_CHAR, std::is_signed_v<char> ? FI_INT8 : FI_UINT8},
    {MPI_CHARACTER, std::is_signed_v<char> ? FI_INT8 : FI_UINT8},
    {MPI_SIGNED_CHAR, FI_INT8},
    {MPI_INT8_T, FI_INT8},
    {MPI_INTEGER1, FI_INT8},
    {MPI_UNSIGNED_CHAR, FI_UINT8},
    {MPI_UINT8_T, FI_UINT8},
    {MPI_BYTE, FI_UINT8},
    {MPI_C_BOOL, FI_UINT8},
    {MPI_CXX_BOOL, FI_UINT8},

    {MPI_C_FLOAT_COMPLEX, FI_FLOAT_COMPLEX},
    {MPI_CXX_FLOAT_COMPLEX, FI_FLOAT_COMPLEX},
    {MPI_COMPLEX, FI_FLOAT_COMPLEX},
    {MPI_COMPLEX8, FI_FLOAT_COMPLEX},
    {MPI_C_DOUBLE_COMPLEX, FI_DOUBLE_COMPLEX},
    {MPI_CXX_DOUBLE_COMPLEX, FI_DOUBLE_COMPLEX},
    {MPI_DOUBLE_COMPLEX, FI_DOUBLE_COMPLEX},
    {MPI_COMPLEX16, FI_DOUBLE_COMPLEX},

    // MPICH has checked that these come with minloc or maxloc, and that no others do.
    {MPI_2INT, FI_INT32},
    {MPI_2INTEGER, FI_INT32},
    {MPI_FLOAT_INT, FI_FLOAT},
    {MPI_SHORT_INT, FI_INT32, Packing::short_pairs},
    {MPI_LONG_INT, FI_INT64, Packing::long_pairs},
    {MPI_DOUBLE_INT, FI_DOUBLE, Packing::long_pairs},
});

}  // namespace

std::variant<Arithmetic, host::Reason> find_arithmetic(const Network& network, MPI_Op op, MPI_Datatype type) {
  const auto* found_op = std::ranges::find(operators, op, &Operator::mpi);
  if (found_op == operators.end()) return host::Reason::user_operator;
  const auto* found_type = std::ranges::find(datatypes, type, &Datatype::mpi);
  if (found_type == datatypes.end()) return host::Reason::datatype;

  fi_collective_attr query{.op = static_cast<fi_op>(found_op->fabric),
                           .datatype = static_cast<fi_datatype>(found_type->fabric)};
  if (fi_query_collective(network.domain(), FI_ALLREDUCE, &query, 0) != 0) return host::Reason::operation;
  return Arithmetic{query.datatype, query.op, found_type->packing};
}

}  // namespace weir::netmod
