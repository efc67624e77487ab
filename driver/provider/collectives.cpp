#include "driver/provider/collectives.hpp"

#include "driver/provider/errors.hpp"
#include "driver/provider/info.hpp"

namespace weir::provider {
namespace {

// Sets a group's address apart from those of endpoints and of sets.
constexpr fi_addr_t group_mark = 1ULL << 62;

void* memory_of(const abi::Part& part) { return reinterpret_cast<void*>(part.address); }

// Marks a short part as inline and gives its memory; gives nothing for a long one, which moves by DMA. The
// limit is that of messages, so that every mode pays for the same copies.
Buffers make_inline(abi::Part& part) {
  if (part.length > abi::max_inline_bytes) return {};
  const Buffers memory(memory_of(part), part.length);
  part.address = 0;
  return memory;
}

// A lone member gives the whole vector, and takes all of it or nothing.
void run_alone(const Layout& layout) {
  if (layout.takes.length == 0 || layout.takes.address == layout.gives.address) return;
  std::memmove(memory_of(layout.takes), memory_of(layout.gives), layout.takes.length);
  weir_rank_charge_copy(layout.takes.length, 1);
}

}  // namespace

fi_addr_t Collectives::join(const std::vector<Rank>& members, std::uint64_t key) {
  Group group(members, port_.nic().rank());
  if (group.size() > 1) {
    const std::vector<std::uint16_t> packed(members.begin(), members.end());
    port_.post(abi::Join{group.handle(), key}, {packed.data(), packed.size() * sizeof packed[0]});
  }
  const fi_addr_t address = group_mark | group.handle();
  groups_.emplace(address, std::move(group));
  return address;
}

void Collectives::await_members(fi_addr_t address, std::function<void()> then) {
  Group& group = groups_.at(address);
  if (group.size() == 1) return then();
  const Call barrier{hw::Collective::barrier, address};
  const auto element = element_of(port_.nic().switches(), barrier.kind, barrier.op, barrier.datatype);
  const Layout layout = lay_out(barrier, element.value(), {group.size(), group.self(), 0});
  joining_.emplace(address, std::move(then));
  port_.start(abi::Collective{group.handle(), group.take_sequence(), layout.signature},
              {.direction = &bindings_.transmit, .watcher = this, .subject = address, .is_reported = false});
}

void Collectives::leave(fi_addr_t address) {
  const Group& group = groups_.at(address);
  if (group.size() > 1) port_.post(abi::Leave{group.handle()});
  groups_.erase(address);
  joining_.erase(address);
}

void Collectives::leave_all() {
  while (!groups_.empty()) leave(groups_.begin()->first);
}

ssize_t Collectives::start(const Call& call) {
  const std::uint64_t flags = call.flags | (bindings_.transmit.default_flags & FI_COMPLETION);
  require((flags & (unsupported_flags | FI_INJECT)) == 0, FI_EBADFLAGS, "a flag is not supported");
  const auto found = groups_.find(call.group);
  require(found != groups_.end(), FI_EINVAL, "the address is not the fi_mc_addr of an open group");
  Group& group = found->second;

  const hw::Configuration& switches = port_.nic().switches();
  const auto element = element_of(switches, call.kind, call.op, call.datatype);
  if (!element) return -FI_EOPNOTSUPP;
  const std::size_t root = call.root ? group.index_of(bindings_.addresses().rank_of(*call.root)) : 0;
  const Layout layout = lay_out(call, *element, {group.size(), group.self(), root});
  const Completion completion{{call.context, FI_COLLECTIVE}};

  if (group.size() == 1) {
    run_alone(layout);
    bindings_.transmit.report(completion, flags);
    return FI_SUCCESS;
  }

  // Other members may post what this one refuses, so the number is taken either way.
  const std::uint64_t sequence = group.take_sequence();
  const abi::Status status = group.foreseen(sequence, abi::needs_window(switches, layout.signature.length));
  if (status != abi::Status::ok) return -error_of(status);
  post({group.handle(), sequence, layout.signature, layout.gives, layout.takes},
       {.direction = &bindings_.transmit,
        .flags = flags,
        .completion = completion,
        .watcher = this,
        .subject = call.group});
  return FI_SUCCESS;
}

void Collectives::post(abi::Collective command, Transfer&& transfer) {
  const Buffers given = make_inline(command.gives);
  transfer.into = make_inline(command.takes);
  const Tally tally{command.signature, weir_rank_now()};
  const abi::Cookie cookie = port_.start(command, std::move(transfer), given);
  if (weir_rank_is_nested() == 0) tallies_.emplace(cookie, tally);  // MPI counts its own
}

void Collectives::finished(std::uint64_t address, const abi::Done& done) {
  if (const auto joined = joining_.extract(address)) joined.mapped()();  // its barrier is the first to end
  const auto counted = tallies_.extract(done.cookie);
  if (done.status != abi::Status::ok) {
    const auto found = groups_.find(address);
    if (found != groups_.end()) found->second.learn(done);
  } else if (!counted.empty()) {
    const Tally& tally = counted.mapped();
    weir_rank_count_collective(0, hw::name(tally.signature.collective).data(), "switch", "tree", "",
                               tally.signature.length, weir_rank_now() - tally.began);
  }
}

}  // namespace weir::provider
