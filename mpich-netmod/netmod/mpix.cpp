// The calls of mpix_weir.h. They run outside MPI, so their own work is the program's compute.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "mpich-netmod/netmod/custom_operator.hpp"

#define WEIR_MPIX_TABLES_ONLY
#include "mpich-netmod/include/mpix_weir.h"

namespace weir::netmod {
namespace {

constexpr std::size_t most_bound = 64;

weir_mpi_calls mpi;

// Hands an error of the netmod's own to the communicator's handler, as MPI has done with any of its calls'.
template <class Work>
int raising(MPI_Comm comm, const Work& work) {
  const int error = error_of(work);
  if (error != MPI_SUCCESS) mpi.call_errhandler(comm, error);
  return error;
}

// Only MPI_Reduce_local brings values here. A collective has widened them.
void apply(const CustomOperator& custom, const void* left, void* right, std::size_t count,
           MPI_Datatype type) {
  const operators::TwinTable& table = custom.twin.table();
  auto* const result = static_cast<std::byte*>(right);
  if (!custom.takes_as_values(type))
    return custom.twin.combine(static_cast<const std::byte*>(left), result, result,
                               count * table.partial_bytes);

  const std::size_t bytes = count * table.value_bytes;
  std::vector<std::byte> both(static_cast<const std::byte*>(left),
                              static_cast<const std::byte*>(left) + bytes);
  both.insert(both.end(), result, result + bytes);
  std::vector<std::byte> partials(count * table.partial_bytes);
  custom.twin.widen(both.data(), 2, count, partials.data());
  custom.twin.narrow(partials.data(), count, right);
}

// MPI gives a user's function no context, so each bound operator needs a function of its own.
template <std::size_t... Indices>
constexpr std::array<MPI_User_function_c*, most_bound> functions(std::index_sequence<Indices...> /*all*/) {
  return {[](void* left, void* right, MPI_Count* count, MPI_Datatype* type) {
    raising(MPI_COMM_SELF, [&] { apply(bound_operators[Indices], left, right, *count, *type); });
  }...};
}

const CustomOperator& bind_once(const std::string& name) {
  const auto known = std::ranges::find(bound_operators, name, &CustomOperator::name);
  if (known != bound_operators.end()) return *known;
  if (bound_operators.size() == most_bound)
    fail(MPI_ERR_OP, fmt::format("a rank can bind at most {} operators", most_bound));

  CustomOperator custom = load_custom(name);
  check(mpi.op_create(functions(std::make_index_sequence<most_bound>())[bound_operators.size()], 1,
                      &custom.op));
  check(mpi.type_contiguous(static_cast<int>(custom.twin.table().partial_bytes), MPI_BYTE, &custom.partial));
  check(mpi.type_commit(&custom.partial));
  return bound_operators.emplace_back(std::move(custom));
}

int op_bind(const weir_mpi_calls* calls, const char* name, MPI_Op* op) {
  mpi = *calls;
  return raising(MPI_COMM_SELF, [&] {
    if (name == nullptr || op == nullptr) fail(MPI_ERR_ARG, "MPIX_Op_bind: an argument is null");
    *op = bind_once(name).op;
    mpich->hold_op(*op, true);
  });
}

int allreduce_many(const weir_mpi_calls* calls, const void* values, MPI_Count vectors, void* results,
                   int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  mpi = *calls;
  const CustomOperator* const custom = find_custom(op);
  std::vector<std::byte> given, taken;
  int error = raising(comm, [&] {
    if (custom == nullptr || !custom->twin.has_values())
      fail(MPI_ERR_OP, "MPIX_Allreduce_many takes an operator from MPIX_Op_bind, whose twin has a Value");
    if (!is_predefined(type) || !custom->takes_as_values(type))
      fail(MPI_ERR_TYPE, "MPIX_Allreduce_many takes the predefined datatype of the operator's values");
    if (vectors < 0 || count < 0) fail(MPI_ERR_COUNT, "MPIX_Allreduce_many: a count is negative");
    if (values == MPI_IN_PLACE) values = results;
    if (count > 0 && (results == nullptr || (vectors > 0 && values == nullptr)))
      fail(MPI_ERR_BUFFER, "MPIX_Allreduce_many: a buffer is null");
    given.resize(count * custom->twin.table().partial_bytes);
    taken.resize(given.size());
    custom->twin.widen(values, vectors, count, given.data());
  });
  if (error == MPI_SUCCESS)
    error = mpi.allreduce(given.data(), taken.data(), count, custom->partial, op, comm);
  if (error == MPI_SUCCESS) custom->twin.narrow(taken.data(), count, results);
  return error;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const weir_mpix weir_mpix_1{op_bind, allreduce_many};

}  // namespace weir::netmod
