#include "driver/provider/layout.hpp"

#include <utility>

#include "driver/provider/buffers.hpp"
#include "driver/provider/digest.hpp"
#include "hw/operators/codes.hpp"

namespace weir::provider {
namespace {

using Kind = hw::Collective;
using Op = hw::Operator;
using Type = hw::ElementType;

struct Datatype {
  std::size_t bytes;
  std::optional<Type> lane;  // what the ALUs see: the value itself, or each half of a complex one
};

template <class Value>
using Row = std::pair<int, Value>;

constexpr auto kinds = std::to_array<Row<Kind>>({{FI_BARRIER, Kind::barrier},
                                                 {FI_BROADCAST, Kind::bcast},
                                                 {FI_REDUCE, Kind::reduce},
                                                 {FI_ALLREDUCE, Kind::allreduce},
                                                 {FI_GATHER, Kind::gather},
                                                 {FI_SCATTER, Kind::scatter},
                                                 {FI_ALLGATHER, Kind::allgather},
                                                 {FI_REDUCE_SCATTER, Kind::reduce_scatter}});

constexpr auto operators = std::to_array<Row<Op>>({{FI_SUM, Op::sum},
                                                   {FI_PROD, Op::product},
                                                   {FI_MIN, Op::min},
                                                   {FI_MAX, Op::max},
                                                   {FI_WEIR_MINLOC, Op::minloc},
                                                   {FI_WEIR_MAXLOC, Op::maxloc},
                                                   {FI_LAND, Op::logical_and},
                                                   {FI_LOR, Op::logical_or},
                                                   {FI_LXOR, Op::logical_xor},
                                                   {FI_BAND, Op::bit_and},
                                                   {FI_BOR, Op::bit_or},
                                                   {FI_BXOR, Op::bit_xor}});

constexpr auto datatypes = std::to_array<Row<Datatype>>({{FI_INT8, {1, Type::int8}},
                                                         {FI_UINT8, {1, Type::uint8}},
                                                         {FI_INT16, {2, Type::int16}},
                                                         {FI_UINT16, {2, Type::uint16}},
                                                         {FI_INT32, {4, Type::int32}},
                                                         {FI_UINT32, {4, Type::uint32}},
                                                         {FI_INT64, {8, Type::int64}},
                                                         {FI_UINT64, {8, Type::uint64}},
                                                         {FI_FLOAT, {4, Type::float32}},
                                                         {FI_DOUBLE, {8, Type::float64}},
                                                         {FI_WEIR_FLOAT16, {2, Type::float16}},
                                                         {FI_WEIR_BFLOAT16, {2, Type::bfloat16}},
                                                         {FI_FLOAT_COMPLEX, {8, Type::float32}},
                                                         {FI_DOUBLE_COMPLEX, {16, Type::float64}},
                                                         {FI_LONG_DOUBLE, {sizeof(long double)}},
                                                         {FI_LONG_DOUBLE_COMPLEX, {2 * sizeof(long double)}},
                                                         {FI_INT128, {16}},
                                                         {FI_UINT128, {16}},
                                                         {FI_VOID, {1}}});

template <class Value, std::size_t Size>
std::optional<Value> look_up(const std::array<Row<Value>, Size>& table, int key) {
  for (const Row<Value>& row : table) {
    if (row.first == key) return row.second;
  }
  return std::nullopt;
}

std::uint64_t checked(std::uint64_t length) {
  require(length <= abi::max_length, FI_EMSGSIZE, "the vector is longer than the switches can count");
  return length;
}

// Neither factor nor product can wrap: an element has at most 32 bytes, and a group 4,096 members.
std::uint64_t bytes_of(std::size_t count, const Element& element) {
  return checked(checked(count) * element.bytes);
}

// A member's block in the whole vector.
struct Blocks {
  std::uint64_t offset, length, total;
  std::uint16_t digest;  // of uneven lengths
};

Blocks blocks_of(const Call& call, const Element& element, const Seat& seat) {
  if (call.counts == nullptr) {
    const std::uint64_t length = bytes_of(call.count, element);
    return {seat.self * length, length, checked(seat.members * length)};
  }
  Blocks blocks{};
  Digest digest;
  for (std::size_t member = 0; member < seat.members; ++member) {
    const std::uint64_t length = bytes_of(call.counts[member], element);
    if (member == seat.self) blocks = {blocks.total, length, blocks.total};
    blocks.total = checked(blocks.total + length);
    digest.add(length);
  }
  blocks.digest = static_cast<std::uint16_t>(digest.value());
  return blocks;
}

abi::Part part(bool used, std::uint64_t offset, std::uint64_t length, const void* memory) {
  if (!used || length == 0) return {};
  require(memory != nullptr, FI_EINVAL, "a buffer that this member uses is null");
  return {offset, length, dma_address(memory)};
}

}  // namespace

std::optional<Kind> kind_of(fi_collective_op collective) { return look_up(kinds, collective); }

std::optional<Element> element_of(const hw::Configuration& switches, Kind kind, fi_op op,
                                  fi_datatype datatype) {
  const auto type = look_up(datatypes, kind == Kind::barrier ? FI_VOID : datatype);
  if (!type) return std::nullopt;
  if (kind != Kind::reduce && kind != Kind::allreduce && kind != Kind::reduce_scatter) {
    return Element{Op::bit_or, Type::uint8, type->bytes};
  }
  static_assert(FI_WEIR_MAX_CUSTOM == hw::max_custom_operators);
  if (const unsigned place = op - FI_WEIR_CUSTOM; datatype == FI_UINT8 && hw::has_custom(switches, place))
    return Element{hw::custom_operator(place), Type::uint8, 1};
  const auto operation = look_up(operators, op);
  if (!operation || !type->lane || !hw::computes(switches, *operation, *type->lane)) return std::nullopt;
  const std::size_t lanes = type->bytes / hw::size_of(*type->lane);
  if (lanes > 1 && operation != Op::sum) return std::nullopt;
  return Element{*operation, *type->lane, lanes * hw::element_bytes(*operation, *type->lane)};
}

Layout lay_out(const Call& call, const Element& element, const Seat& seat) {
  const bool is_root = seat.self == seat.root;
  Layout layout{{call.kind, element.op, element.type, static_cast<std::uint16_t>(seat.root)}};

  if (call.kind <= Kind::allreduce) {  // the members hold whole vectors
    const std::uint64_t length = layout.signature.length = bytes_of(call.count, element);
    const bool broadcasts = call.kind == Kind::bcast;
    layout.gives = part(!broadcasts || is_root, 0, length, call.buffer);
    layout.takes = part(broadcasts ? !is_root : call.kind != Kind::reduce || is_root, 0, length, call.result);
    return layout;
  }

  const Blocks blocks = blocks_of(call, element, seat);
  layout.signature.length = blocks.total;
  if (call.counts != nullptr) layout.signature.root ^= blocks.digest;
  if (call.kind == Kind::gather || call.kind == Kind::allgather) {
    layout.gives = part(true, blocks.offset, blocks.length, call.buffer);
    layout.takes = part(call.kind == Kind::allgather || is_root, 0, blocks.total, call.result);
    return layout;
  }

  // The root of a scatter in place has its block already, and its buffer need not be writable.
  const bool scatters = call.kind == Kind::scatter;
  const bool in_place =
      call.result == nullptr || dma_address(call.result) == dma_address(call.buffer) + blocks.offset;
  layout.gives = part(!scatters || is_root, 0, blocks.total, call.buffer);
  layout.takes = part(!(scatters && is_root && in_place), blocks.offset, blocks.length, call.result);
  return layout;
}

}  // namespace weir::provider
