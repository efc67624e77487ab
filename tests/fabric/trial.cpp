#include "tests/fabric/trial.hpp"

#include <algorithm>
#include <numeric>

#include "tests/support/reduction_reference.hpp"

namespace weir::test {
namespace {

constexpr std::size_t guard_bytes = 16;
constexpr std::byte guard{0xa5};
constexpr std::uint64_t inline_limit = 300;

bool is_guard(Bytes bytes) {
  return std::ranges::all_of(bytes, [](std::byte value) { return value == guard; });
}

// What a member gives and takes, by MPI's definitions.
std::pair<abi::Part, abi::Part> parts_of(const hw::Signature& signature, std::size_t member,
                                         std::uint64_t block) {
  const abi::Part none{}, all{0, signature.length}, own{member * block, block};
  const abi::Part all_at_root = member == signature.root ? all : none;
  switch (signature.collective) {
    case hw::Collective::bcast:
      return {all_at_root, member == signature.root ? none : all};
    case hw::Collective::reduce:
      return {all, all_at_root};
    case hw::Collective::gather:
      return {own, all_at_root};
    case hw::Collective::scatter:
      return {all_at_root, own};
    case hw::Collective::allgather:
      return {own, all};
    case hw::Collective::reduce_scatter:
      return {all, own};
    default:
      return {all, all};
  }
}

// A rounded sum or product depends on the tree, so those get powers of two that combine exactly in any order.
Buffer random_operands(const hw::Signature& signature, std::size_t bytes, std::mt19937_64& random) {
  Buffer buffer(bytes);
  for (std::byte& value : buffer) value = static_cast<std::byte>(random());
  if (!hw::is_float(signature.element_type) || signature.op > hw::Operator::product) return buffer;

  const unsigned size = hw::size_of(signature.element_type);
  const std::array<std::uint64_t, 4> ones{0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000};
  const std::uint64_t one =
      ones.at(static_cast<int>(signature.element_type) - static_cast<int>(hw::ElementType::float16));
  for (std::size_t at = 0; at < bytes; at += size) {
    const std::uint64_t value = one | (random() % 2) << (8 * size - 1);
    std::copy_n(reinterpret_cast<const std::byte*>(&value), size, &buffer[at]);
  }
  return buffer;
}

}  // namespace

Trial::Trial(abi::GroupHandle group, std::uint64_t sequence, std::vector<Rank> ranks, hw::Signature signature,
             std::uint64_t block, std::mt19937_64& random)
    : members(std::move(ranks)) {
  block *= signature.collective == hw::Collective::barrier
               ? 0
               : hw::element_bytes(signature.op, signature.element_type);
  signature.length = signature.collective >= hw::Collective::gather ? block * members.size() : block;
  expected.resize(signature.length);
  for (std::size_t member = 0; member < members.size(); ++member) {
    auto [gives, takes] = parts_of(signature, member, block);
    const Buffer& operands = given.emplace_back(random_operands(signature, gives.length, random));
    const Buffer& result = taken.emplace_back(takes.length + guard_bytes, guard);
    if (gives.length > inline_limit) gives.address = address_of(operands);
    if (takes.length > inline_limit) takes.address = address_of(result);
    commands.push_back({group, sequence, signature, gives, takes, abi::Cookie{group} << 32 | sequence});

    const std::span into = std::span(expected).subspan(gives.offset, gives.length);
    if (reduces(signature.collective) && member > 0) {
      reduce(signature.op, signature.element_type, into, operands, into);
    } else {
      std::ranges::copy(operands, into.begin());
    }
  }
}

void Trial::post(Rig& rig, std::size_t member, Picoseconds at) const {
  rig.post(members[member], at, commands[member],
           commands[member].gives.address == 0 ? Bytes(given[member]) : Bytes());
}

void Trial::post_all(Rig& rig, Picoseconds at) const {
  for (std::size_t member = 0; member < members.size(); ++member) post(rig, member, at);
}

bool Trial::is_right(const Rig& rig, std::size_t member) const {
  const abi::Part& takes = commands[member].takes;
  const Bytes result = takes.address == 0 ? Bytes(rig.done(members[member], commands[member].cookie).bytes)
                                          : Bytes(taken[member]).first(takes.length);
  return status(rig, member) == abi::Status::ok && is_guard(Bytes(taken[member]).last(guard_bytes)) &&
         std::ranges::equal(result, Bytes(expected).subspan(takes.offset, takes.length));
}

bool Trial::is_untouched(const Rig& rig, std::size_t member) const {
  return is_guard(taken[member]) && rig.done(members[member], commands[member].cookie).bytes.empty();
}

abi::Status Trial::status(const Rig& rig, std::size_t member) const {
  return rig.status(members[member], commands[member].cookie);
}

Picoseconds Trial::finish(const Rig& rig) const {
  Picoseconds last{};
  for (const Rank member : members) last = std::max(last, rig.done(member, commands.front().cookie).at);
  return last;
}

std::vector<Rank> first_ranks(Rank count) {
  std::vector<Rank> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

}  // namespace weir::test
