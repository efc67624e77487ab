#include "rtl-sim/nic/nic.hpp"

#include <algorithm>

#include "rtl-sim/nic/check_command.hpp"

namespace weir::sim {

Nic::Nic(Surroundings& surroundings, unsigned site, const Connections& connections)
    : shared_{surroundings,
              {surroundings, surroundings.network.sites[site], connections.link, connections.credits},
              connections.to_manager},
      link_(connections.link),
      first_rank_(site * surroundings.network.ranks_per_host) {
  if (surroundings.network.ranks_per_host > 1)
    shared_.memory = std::make_unique<HostMemory>(surroundings, first_rank_, connections.hosts);
  for (Host* host : connections.hosts)
    functions_.push_back(std::make_unique<Function>(shared_, first_rank_ + functions_.size(), *host));
}

void Nic::submit(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes) {
  const Surroundings& all = shared_.surroundings;
  check_command(command, bytes, rank, all.network, all.shape);
  if (const auto* joining = std::get_if<abi::Join>(&command))
    return join(rank, posted_at, *joining, members_of_join(bytes));
  if (shared_.memory && shared_.memory->takes(rank, posted_at, command, bytes)) return;
  enqueue(rank, {posted_at + all.platform.nic.latency, command, InlineBytes(bytes, all.shape)});
}

void Nic::join(Rank rank, Picoseconds posted_at, const abi::Join& join, manager::Members members) {
  enqueue(rank, {posted_at + shared_.surroundings.platform.nic.latency, join, {}, std::move(members)});
}

void Nic::enqueue(Rank rank, Function::Posted posted) {
  Fifo<Function::Posted>& commands = function(rank).commands;
  const bool is_first = commands.empty();
  commands.push(std::move(posted));
  if (is_first) plan_next_command();
}

// The earliest, and then the lowest rank: the order in which they were handed in changes nothing.
void Nic::plan_next_command() {
  Picoseconds earliest = Picoseconds::max();
  next_poster_ = nullptr;
  for (const std::unique_ptr<Function>& each : functions_) {
    if (each->commands.empty() || each->commands.front().arrives_at >= earliest) continue;
    earliest = each->commands.front().arrives_at;
    next_poster_ = each.get();
  }
  const Picoseconds cycle = shared_.surroundings.platform.switches.cycle;
  next_command_ = next_poster_ == nullptr ? never : cycles_for(std::max(earliest, gap_until_), cycle);
}

void Nic::take_command() {
  Function& poster = *next_poster_;
  Function::Posted posted = std::move(poster.commands.front());
  poster.commands.pop();
  gap_until_ = std::max(gap_until_, posted.arrives_at);
  if (!std::holds_alternative<abi::Join>(posted.command) &&
      !std::holds_alternative<abi::Leave>(posted.command))
    gap_until_ += shared_.surroundings.platform.nic.gap;
  plan_next_command();
  poster.execute(std::move(posted));
}

// A packet is handled when its last flit is in.
void Nic::packet(unsigned /*port*/, Cycle cycle, Packet&& packet) {
  const Cycle complete = cycle + packet.link.flits + 1;
  packets_.push(complete, std::move(packet));
}

Cycle Nic::next_work() const {
  return std::min({next_command_, notices_.next(), packets_.next(), background_.next(),
                   shared_.transmitter.next_work(), shared_.memory ? shared_.memory->next_work() : never});
}

void Nic::run(Cycle cycle) {
  shared_.transmitter.begin_cycle(cycle);
  while (packets_.next() <= cycle) receive(packets_.pop());
  while (notices_.next() <= cycle) hear(notices_.pop());
  while (next_command_ <= cycle) take_command();
  while (background_.next() <= cycle) start_background(background_.pop());
  shared_.transmitter.end_cycle();
  if (shared_.memory) shared_.memory->run(cycle);
}

bool Nic::has_work_for_ranks() const {
  return next_command_ != never || (shared_.memory && shared_.memory->next_work() != never) ||
         std::ranges::any_of(functions_, &Function::has_segments);
}

void Nic::send_background(std::size_t flow) {
  const Surroundings& all = shared_.surroundings;
  background_.push(cycles_for(all.network.background[flow].start, all.platform.switches.cycle), flow);
}

void Nic::start_background(std::size_t flow) {
  const manager::Network& network = shared_.surroundings.network;
  shared_.flows.send(network.sites[network.background[flow].destination],
                     {{.opcode = hw::Opcode::background, .tag = flow},
                      network.background[flow].bytes,
                      DmaReader::of_zeros()},
                     {});
}

void Nic::receive_background(const hw::MessageHeader& header) {
  Surroundings& all = shared_.surroundings;
  const Transmitter& link = shared_.transmitter;
  const std::uint64_t bytes = std::min<std::uint64_t>(header.length, all.shape.packet_bytes);
  all.background[header.tag].delivered_bytes += bytes;
  if (bytes == header.length) all.background[header.tag].finish = link.now() * all.platform.switches.cycle;
  if (all.observer != nullptr) all.observer->delivered(name_of(header, link.host()), link.now(), bytes);
}

void Nic::hear(const std::pair<Rank, manager::Notice>& notice) {
  const abi::GroupHandle handle =
      std::visit([](const auto& content) { return content.group; }, notice.second);
  if (const auto entry = function(notice.first).hear(handle, notice.second))
    group_of_entry_[*entry] = {notice.first, handle};
}

void Nic::receive(const Packet& packet) {
  if (const auto* segment = std::get_if<hw::SegmentHeader>(&packet.header)) {
    const auto [rank, handle] = group_of_entry_.at(segment->slot.entry);
    return function(rank).receive(handle, *segment, packet.payload);
  }
  link_.credit(0, shared_.transmitter.now(), {packet.link.vc, packet.link.flits});
  const auto* message = std::get_if<hw::MessageHeader>(&packet.header);
  if (message == nullptr) return shared_.flows.receive_signal(packet);

  if (packet.marks.flow != 0) shared_.flows.acknowledge(packet);
  if (message->opcode == hw::Opcode::background) return receive_background(*message);
  --shared_.surroundings.undelivered;
  functions_[message->destination_function]->receive(*message, packet.payload);
}

}  // namespace weir::sim
