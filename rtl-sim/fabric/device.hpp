// Switches and NICs as processes, and the links between them.
//
// A link's latency is lookahead: nothing sent in this cycle arrives for that many more, so a switch runs that
// far alone each time that it is woken.
#pragma once

#include <vector>

#include "rtl-sim/engines/switch_engine.hpp"
#include "rtl-sim/fabric/alarm.hpp"
#include "rtl-sim/fabric/link_errors.hpp"
#include "rtl-sim/fabric/monitor.hpp"
#include "rtl-sim/nic/nic.hpp"

namespace weir::sim {

// What all links share.
struct Medium {
  Picoseconds cycle;
  Cycle latency;
  Cycle busy_until = -1;  // the last arrival of anything that has been sent for a rank
  std::uint64_t packets = 0, flits = 0, control_packets = 0;

  void carries_until(Cycle arrival) { busy_until = std::max(busy_until, arrival); }
};

// The links that leave one device.
class Links final : public Ports {
 public:
  Links(Medium& medium, std::size_t ports) : medium_(medium), far_ends_(ports) {}

  void connect(unsigned port, Ports& device, unsigned device_port) {
    far_ends_[port] = {&device, device_port};
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    if (monitor) monitor->leave(port, cycle, packet);
    if (errors) cycle = errors->delay(port, cycle, packet.link.flits + 1);
    ++medium_.packets;
    medium_.flits += packet.link.flits + 1;
    if (packet.link.kind == hw::PacketKind::rate) {
      ++medium_.control_packets;
    } else if (const auto* message = std::get_if<hw::MessageHeader>(&packet.header);
               message == nullptr || message->opcode != hw::Opcode::background) {
      medium_.carries_until(cycle + medium_.latency + packet.link.flits);
    }
    far_ends_[port].device->packet(far_ends_[port].port, cycle + medium_.latency, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    far_ends_[port].device->credit(far_ends_[port].port, cycle + medium_.latency, credit);
  }

  std::unique_ptr<Monitor> monitor;    // if anyone is interested
  std::unique_ptr<LinkErrors> errors;  // if there are any

 private:
  struct End {
    Ports* device;
    unsigned port;
  };

  Medium& medium_;
  std::vector<End> far_ends_;
};

class SwitchDevice final : public Ports {
 public:
  using MakeEngine = std::function<std::unique_ptr<SwitchEngine>(Ports& outputs)>;

  SwitchDevice(Medium& medium, std::size_t ports, const MakeEngine& make)
      : links(medium, ports), engine(make(links)), alarm_(medium.cycle, [this, &medium](Cycle now) {
          engine->run_until(now + medium.latency);
          return engine->next_work();
        }) {}

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    if (links.monitor) links.monitor->arrive(cycle, packet);
    engine->packet(port, cycle, std::move(packet));
    alarm_.set(engine->next_work());
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    engine->credit(port, cycle, credit);
    alarm_.set(engine->next_work());
  }

  void write(Cycle cycle, const hw::TableWrite& write) {
    engine->write(cycle, write);
    alarm_.set(engine->next_work());
  }

  Links links;
  std::unique_ptr<SwitchEngine> engine;

 private:
  Alarm alarm_;
};

class NicDevice final : public Ports {
 public:
  NicDevice(Medium& medium, Surroundings& surroundings, unsigned site, std::span<Host* const> hosts,
            const ToManager& to_manager, unsigned credits)
      : links(medium, 1),
        nic_(surroundings, site, {hosts, links, to_manager, credits}),
        alarm_(medium.cycle, [this](Cycle now) {
          nic_.run(now);
          return nic_.next_work();
        }) {}

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    nic_.packet(port, cycle, std::move(packet));
    alarm_.set(nic_.next_work());
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    nic_.credit(port, cycle, credit);
    alarm_.set(nic_.next_work());
  }

  void submit(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes) {
    nic_.submit(rank, posted_at, command, bytes);
    alarm_.set(nic_.next_work());
  }

  void join(Rank rank, Picoseconds posted_at, const abi::Join& join, manager::Members members) {
    nic_.join(rank, posted_at, join, std::move(members));
    alarm_.set(nic_.next_work());
  }

  void notify(Rank rank, Cycle cycle, const manager::Notice& notice) {
    nic_.notify(rank, cycle, notice);
    alarm_.set(cycle);
  }

  void send_background(std::size_t flow) {
    nic_.send_background(flow);
    alarm_.set(nic_.next_work());
  }

  [[nodiscard]] bool has_work_for_ranks() const { return nic_.has_work_for_ranks(); }

  Links links;

 private:
  Nic nic_;
  Alarm alarm_;
};

}  // namespace weir::sim
