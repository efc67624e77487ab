#include "mpich-netmod/netmod/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "driver/clock/rank.h"
#include "host-lib/kernels/reduce.hpp"

namespace weir::netmod {
namespace {

using Op = hw::Operator;
using Lane = hw::ElementType;

struct Operator {
  MPI_Op mpi;
  int fabric;
  Op kernel;
};

constexpr auto operators = std::to_array<Operator>({{MPI_SUM, FI_SUM, Op::sum},
                                                    {MPI_MAX, FI_MAX, Op::max},
                                                    {MPI_MIN, FI_MIN, Op::min},
                                                    {MPI_PROD, FI_PROD, Op::product},
                                                    {MPI_LAND, FI_LAND, Op::logical_and},
                                                    {MPI_LOR, FI_LOR, Op::logical_or},
                                                    {MPI_LXOR, FI_LXOR, Op::logical_xor},
                                                    {MPI_BAND, FI_BAND, Op::bit_and},
                                                    {MPI_BOR, FI_BOR, Op::bit_or},
                                                    {MPI_BXOR, FI_BXOR, Op::bit_xor},
                                                    {MPI_MINLOC, FI_WEIR_MINLOC, Op::minloc},
                                                    {MPI_MAXLOC, FI_WEIR_MAXLOC, Op::maxloc}});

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

// What a kernel sees: the value itself, or each half of a complex one.
constexpr auto lanes = std::to_array<std::pair<int, Lane>>({
    {FI_DOUBLE, Lane::float64},
    {FI_FLOAT, Lane::float32},
    {FI_WEIR_FLOAT16, Lane::float16},
    {FI_INT64, Lane::int64},
    {FI_INT32, Lane::int32},
    {FI_INT16, Lane::int16},
    {FI_INT8, Lane::int8},
    {FI_UINT64, Lane::uint64},
    {FI_UINT32, Lane::uint32},
    {FI_UINT16, Lane::uint16},
    {FI_UINT8, Lane::uint8},
    {FI_DOUBLE_COMPLEX, Lane::float64},
    {FI_FLOAT_COMPLEX, Lane::float32},
});

Lane lane_of(const Datatype& type) {
  return std::ranges::find(lanes, type.fabric, &std::pair<int, Lane>::first)->second;
}

void ask_switch(const Network& network, int op, int datatype, Arithmetic& arithmetic) {
  arithmetic.op = static_cast<fi_op>(op);
  arithmetic.datatype = static_cast<fi_datatype>(datatype);
  fi_collective_attr query{.op = arithmetic.op, .datatype = arithmetic.datatype};
  if (fi_query_collective(network.domain(), FI_ALLREDUCE, &query, 0) != 0) {
    arithmetic.obstacle = host::Reason::operation;
  }
}

// Packed elements as the program's operator expects them, with their gaps.
class Unpacked {
 public:
  Unpacked(const std::byte* packed, host::Size bytes, MPI_Datatype handle) : handle_(handle), bytes_(bytes) {
    const weir_type type = mpich->type(handle);
    count_ = bytes / type.size;
    const MPI_Aint last = (count_ - 1) * type.extent, first = type.true_lb + std::min<MPI_Aint>(0, last);
    // An operator may assign whole structs, so there is room for the padding too.
    const MPI_Aint margin = std::min<MPI_Aint>(std::abs(type.extent), 4096) + alignof(std::max_align_t);
    memory_ = std::make_unique_for_overwrite<std::byte[]>(std::abs(last) + type.true_extent + 3 * margin);
    const auto start = reinterpret_cast<std::intptr_t>(memory_.get()) + 2 * margin - first;
    buffer_ = reinterpret_cast<void*>(start & -std::intptr_t{alignof(std::max_align_t)});
    check(mpich->copy(packed, bytes, MPI_BYTE, buffer_, count_, handle));
  }

  [[nodiscard]] void* buffer() const { return buffer_; }
  void pack(std::byte* packed) const {
    check(mpich->copy(buffer_, count_, handle_, packed, bytes_, MPI_BYTE));
  }

 private:
  MPI_Datatype handle_;
  MPI_Aint bytes_, count_;
  std::unique_ptr<std::byte[]> memory_;
  void* buffer_;
};

}  // namespace

void copy_bytes(const std::byte* from, std::byte* to, host::Size bytes) {
  std::memmove(to, from, bytes);
  weir_rank_charge_copy(bytes, 1);
}

// MPI's operators leave their result in the right operand.
void Arithmetic::reduce(const std::byte* left, const std::byte* right, std::byte* result,
                        host::Size bytes) const {
  const MPI_Aint count = bytes / element;
  if (kernel) {
    host::reduce(kernel->first, kernel->second, left, right, result, bytes);
    return weir_rank_charge_reduce(count * mpi_element);
  }
  if (custom != nullptr) {
    custom->twin.combine(left, right, result, bytes);
    return weir_rank_charge_reduce(bytes);
  }
  const weir_type type = mpich->type(mpi_type);
  if (!type.contiguous) {
    const Unpacked first(left, bytes, mpi_type), second(right, bytes, mpi_type);
    check(mpich->reduce(first.buffer(), second.buffer(), count, mpi_type, mpi_op));
    return second.pack(result);
  }
  std::vector<std::byte> spare(result == left ? bytes : 0);
  std::byte* const target = result == left ? spare.data() : result;
  if (target != right) copy_bytes(right, target, bytes);
  const auto buffer_of = [&](const std::byte* data) {
    return reinterpret_cast<void*>(reinterpret_cast<std::intptr_t>(data) - type.true_lb);
  };
  check(mpich->reduce(buffer_of(left), buffer_of(target), count, mpi_type, mpi_op));
  if (target != result) copy_bytes(target, result, bytes);
}

std::optional<Lane> scalar_of(MPI_Datatype type) {
  const auto* found = std::ranges::find(datatypes, type, &Datatype::mpi);
  if (found == datatypes.end() || mpich->type(type).size != hw::size_of(lane_of(*found))) return std::nullopt;
  return lane_of(*found);
}

Arithmetic find_arithmetic(const Network& network, MPI_Op op, MPI_Datatype type) {
  const weir_type described = mpich->type(type);
  Arithmetic arithmetic{op, type, Packing::bytes, described.size, described.size, mpich->commutes(op)};
  arithmetic.custom = find_custom(op);
  if (arithmetic.custom != nullptr) {
    const int place = static_cast<int>(arithmetic.custom->place);
    ask_switch(network, place < FI_WEIR_MAX_CUSTOM ? FI_WEIR_CUSTOM + place : FI_NOOP, FI_UINT8, arithmetic);
    return arithmetic;
  }

  const auto* found_op = std::ranges::find(operators, op, &Operator::mpi);
  const auto* found_type = std::ranges::find(datatypes, type, &Datatype::mpi);
  if (found_op == operators.end() || found_type == datatypes.end()) {
    arithmetic.obstacle = found_op == operators.end() ? host::Reason::user_operator : host::Reason::datatype;
    return arithmetic;
  }

  arithmetic.packing = found_type->packing;
  if (arithmetic.packing != Packing::bytes) arithmetic.element = described.extent;
  ask_switch(network, found_op->fabric, found_type->fabric, arithmetic);

  const Lane lane = lane_of(*found_type);
  const bool is_complex = arithmetic.element != hw::element_bytes(found_op->kernel, lane);
  if (hw::is_defined(found_op->kernel, lane) && (!is_complex || op == MPI_SUM)) {
    arithmetic.kernel.emplace(found_op->kernel, lane);
  }
  return arithmetic;
}

}  // namespace weir::netmod
