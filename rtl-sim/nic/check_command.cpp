#include "rtl-sim/nic/check_command.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "hw/operators/codes.hpp"

namespace weir::sim {
namespace {

void require(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

struct Checker {
  Bytes bytes;
  Rank self, ranks, ranks_per_host;
  const hw::Configuration& shape;

  void check_peer(Rank peer) const { require(peer < ranks, "a message names a rank that does not exist"); }

  // Past it lies address 0, which means inline, and the NIC would keep all the rest.
  static void check_end(std::uint64_t address, std::uint64_t length) {
    require(length <= ~address, "a buffer ends past the last address");
  }

  template <class Transfer>
  void check_transfer(const Transfer& transfer) const {
    check_peer(transfer.peer);
    require(transfer.length <= abi::max_length, "a message is longer than 1 TiB");
    require(transfer.address != 0 || transfer.length == 0, "a long message has a null buffer");
    check_end(transfer.address, transfer.length);
  }

  static void check_endpoint(unsigned endpoint) {
    require(endpoint < abi::max_endpoints, "a remote access or a region names an endpoint that cannot exist");
  }

  static void check_remote(const abi::Remote& remote) {
    check_endpoint(remote.endpoint);
    check_endpoint(remote.own_endpoint);
  }

  void operator()(const abi::Send& send) const { check_peer(send.peer); }
  void operator()(const abi::Offer& offer) const { check_transfer(offer); }
  void operator()(const abi::Fetch& fetch) const { check_transfer(fetch); }
  void operator()(const abi::Hide& hide) const { check_endpoint(hide.endpoint); }
  void operator()(const abi::Leave& /*leave*/) const {}

  void operator()(const abi::Expose& region) const {
    check_endpoint(region.endpoint);
    require((region.rights | region.reported) <= (abi::remote_read | abi::remote_write),
            "a region has an unknown right");
    require(region.length <= ~std::max(region.address, region.base), "a region ends past the last address");
  }

  void operator()(const abi::Read& read) const {
    check_remote(read.from);
    check_transfer(read);
  }

  void operator()(const abi::Write& write) const {
    check_remote(write.to);
    if (write.length > abi::max_inline_bytes) return check_transfer(write);
    check_peer(write.peer);
    require(bytes.size() == write.length, "a write's inline bytes are not as many as its length");
  }

  void operator()(const abi::Join& /*join*/) const {
    std::vector<Rank> members = members_of_join(bytes);
    std::ranges::sort(members);
    require(members.size() >= 2, "a group has fewer than two members");
    require(members.back() < ranks, "a group names a rank that does not exist");
    require(std::ranges::adjacent_find(members) == members.end(), "a group names a rank twice");
    const auto share_a_host = [&](Rank one, Rank other) {
      return abi::share_memory(one, other, ranks_per_host);
    };
    require(std::ranges::adjacent_find(members, share_a_host) == members.end(),
            "a group has two members on one host; a switch takes one");
    require(std::ranges::binary_search(members, self), "a rank joins a group that it is not a member of");
  }

  void operator()(const abi::Collective& collective) const {
    const hw::Signature& signature = collective.signature;
    const bool is_custom = hw::is_custom(signature.op) && hw::has_custom(shape, hw::place_of(signature.op));
    require(static_cast<std::size_t>(signature.collective) < hw::collective_names.size() &&
                (is_custom || !hw::is_custom(signature.op)) &&
                static_cast<std::size_t>(signature.element_type) < hw::element_type_names.size(),
            "a collective has an unknown kind, operator or type");
    require(is_custom || signature.op == hw::Operator::bit_or ||
                hw::computes(shape, signature.op, signature.element_type),
            "a collective needs arithmetic that the switches lack");
    require(signature.length <= abi::max_length, "a collective is longer than 1 TiB");
    for (const abi::Part& part : {collective.gives, collective.takes}) {
      require(part.length <= signature.length && part.offset <= signature.length - part.length,
              "a collective's buffer lies outside its vector");
      require(part.address != 0 || part.length <= abi::max_inline_bytes, "a collective has a null buffer");
      check_end(part.address, part.length);
    }
    require(collective.gives.address != 0 || bytes.size() == collective.gives.length,
            "a collective's inline bytes are not as many as it gives");
  }
};

}  // namespace

std::vector<Rank> members_of_join(Bytes bytes) {
  std::vector<Rank> members(bytes.size() / sizeof(std::uint16_t));
  for (std::size_t index = 0; index < members.size(); ++index) {
    std::uint16_t member = 0;
    std::memcpy(&member, &bytes[index * sizeof member], sizeof member);
    members[index] = member;
  }
  return members;
}

void check_command(const abi::Command& command, Bytes bytes, Rank self, const manager::Network& network,
                   const hw::Configuration& shape) {
  require(bytes.size() <= abi::max_inline_bytes, "a command has too many inline bytes");
  std::visit(Checker{bytes, self, static_cast<Rank>(network.placement.size()), network.ranks_per_host, shape},
             command);
}

}  // namespace weir::sim
