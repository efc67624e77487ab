// The MPI program from which `weir hw export` records vectors, unless it is given another. It makes a switch
// do all that it can, with awkward numbers.
//
// Usage: weir-exercise OPERATORS TYPES SHORT_BYTES LONG_BYTES [NAME TWIN]...
// The first two are the configuration's masks. Each custom operator is given with its twin's library.
#include <mpix_weir.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "host-lib/kernels/twin.hpp"
#include "hw/configuration.hpp"

namespace {

using namespace weir;
using Bytes = std::vector<std::byte>;

// In the order of hw::Operator and hw::ElementType. MPI has no bfloat16, and no pairs with unsigned values.
const std::array built_in{MPI_SUM,  MPI_PROD, MPI_MIN,  MPI_MAX,  MPI_MINLOC, MPI_MAXLOC,
                          MPI_LAND, MPI_LOR,  MPI_LXOR, MPI_BAND, MPI_BOR,    MPI_BXOR};
const std::array values{MPI_INT8_T,     MPI_UINT8_T,       MPI_INT16_T, MPI_UINT16_T,
                        MPI_INT32_T,    MPI_UINT32_T,      MPI_INT64_T, MPI_UINT64_T,
                        MPIX_C_FLOAT16, MPI_DATATYPE_NULL, MPI_FLOAT,   MPI_DOUBLE};

MPI_Datatype datatype(hw::Operator op, hw::ElementType type) {
  if (!hw::is_located(op)) return values.at(static_cast<std::size_t>(type));
  if (hw::is_float(type)) return type == hw::ElementType::float32 ? MPI_FLOAT_INT : MPI_DOUBLE_INT;
  if (type == hw::ElementType::int32) return MPI_2INT;
  return type == hw::ElementType::int64 ? MPI_LONG_INT : MPI_DATATYPE_NULL;
}

// Of the values that a custom operator takes or, if it takes none, of its lanes.
MPI_Datatype datatype(const operators::TwinTable& twin) {
  if (twin.value_is_float) return twin.value_bytes == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE;
  if (twin.value_bytes != 0)
    return values.at(2 * std::countr_zero(twin.value_bytes) + (twin.value_is_signed ? 0 : 1));
  MPI_Datatype lane = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(twin.lane_bytes), MPI_BYTE, &lane);
  MPI_Type_commit(&lane);
  return lane;
}

class Exercise {
 public:
  Exercise() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    own_.seed(rank_ + 1);
  }

  void reduce(hw::Operator op, hw::ElementType type, std::size_t bytes) {
    Bytes vector = numbers(bytes, hw::size_of(type));
    MPI_Allreduce(MPI_IN_PLACE, vector.data(), static_cast<int>(bytes / hw::element_bytes(op, type)),
                  datatype(op, type), built_in.at(static_cast<std::size_t>(op)), MPI_COMM_WORLD);
  }

  // About `bytes` cross the switch.
  void reduce_custom(const char* name, const host::Twin& twin, std::size_t bytes) {
    const std::size_t count = std::max<std::size_t>(1, bytes / twin.table().partial_bytes);
    const std::size_t size = twin.has_values() ? twin.table().value_bytes : twin.table().lane_bytes;
    Bytes vector = numbers(count * size, std::min(size, sizeof(double)));
    MPI_Op op = MPI_OP_NULL;
    MPIX_Op_bind(name, &op);
    MPI_Allreduce(MPI_IN_PLACE, vector.data(), static_cast<int>(count), datatype(twin.table()), op,
                  MPI_COMM_WORLD);
    MPI_Op_free(&op);
  }

  void move_data(MPI_Comm group) {
    constexpr int block = 12;
    Bytes given = numbers(std::size_t{block} * ranks_, 1), taken = given;
    MPI_Barrier(group);
    MPI_Bcast(taken.data(), block, MPI_BYTE, 0, group);
    MPI_Gather(given.data(), block, MPI_BYTE, taken.data(), block, MPI_BYTE, 0, group);
    MPI_Scatter(given.data(), block, MPI_BYTE, taken.data(), block, MPI_BYTE, 0, group);
    MPI_Allgather(given.data(), block, MPI_BYTE, taken.data(), block, MPI_BYTE, group);
  }

  // A short message from everyone to everyone, then a long one to rank 0, which fills the buffers.
  void send_messages() {
    constexpr int short_bytes = 40, long_bytes = 9000;
    std::vector<MPI_Request> requests;
    Bytes given = numbers(long_bytes, 1), taken(std::size_t{long_bytes} * ranks_);
    for (const int bytes : {short_bytes, long_bytes}) {
      for (int peer = 0; peer < ranks_; ++peer) {
        if (bytes == short_bytes || rank_ == 0)
          MPI_Irecv(&taken[peer * bytes], bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
        if (bytes == short_bytes || peer == 0)
          MPI_Isend(given.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
      }
      MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    }
  }

  [[nodiscard]] int rank() const { return rank_; }

 private:
  // An element is, on all ranks alike: any bits; of one magnitude, so that floats cancel and round; tiny,
  // subnormal or zero; or small, but on about one rank huge or a NaN.
  Bytes numbers(std::size_t bytes, unsigned size) {
    const unsigned bits = 8 * size, exponent_bits = 3 * std::countr_zero(size) + 2;
    const std::uint64_t exponent = ((1ULL << exponent_bits) - 1) << (bits - 1 - exponent_bits);
    Bytes vector(bytes);
    for (std::size_t element = 0; element < bytes / size; ++element) {
      const std::uint64_t own = own_(), common = common_();
      const bool is_rare = own_() % ranks_ == 0;
      const std::array<std::uint64_t, 4> kinds{own, (own & ~exponent) | (common & exponent),
                                               is_rare ? 0 : own & ~exponent,
                                               is_rare ? own | exponent : own % 4};
      std::memcpy(&vector[element * size], &kinds.at(common % kinds.size()), size);
    }
    return vector;
  }

  int rank_ = 0, ranks_ = 1;
  std::mt19937_64 own_, common_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 5) return 2;
  MPI_Init(&argc, &argv);
  hw::Configuration shape{};
  shape.operators = std::stoul(argv[1]);
  shape.types = std::stoul(argv[2]);
  const std::size_t short_bytes = std::stoul(argv[3]), long_bytes = std::stoul(argv[4]);

  Exercise exercise;
  std::vector<std::pair<hw::Operator, hw::ElementType>> reductions;
  for (std::size_t i = 0; i < built_in.size() * values.size(); ++i) {
    const auto op = static_cast<hw::Operator>(i % built_in.size());
    const auto type = static_cast<hw::ElementType>(i / built_in.size());
    if (hw::computes(shape, op, type) && datatype(op, type) != MPI_DATATYPE_NULL)
      reductions.emplace_back(op, type);
  }
  for (const auto& [op, type] : reductions) exercise.reduce(op, type, short_bytes);
  if (!reductions.empty()) exercise.reduce(reductions.front().first, reductions.front().second, long_bytes);
  for (int i = 5; i + 1 < argc; i += 2) {
    for (const std::size_t bytes : {short_bytes, long_bytes})
      exercise.reduce_custom(argv[i], host::Twin(argv[i + 1]), bytes);
  }
  exercise.move_data(MPI_COMM_WORLD);
  exercise.send_messages();

  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, exercise.rank() % 2, 0, &half);
  exercise.move_data(half);
  MPI_Comm_free(&half);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
