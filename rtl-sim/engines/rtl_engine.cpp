// Clocks the Verilated switch: packets become flits on its pins and back. Built once for each configuration.
#include <Vweir_switch.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "packing.hpp"
#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/engines/probe.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {
namespace {

constexpr unsigned ports = built::configuration.ports;
constexpr std::size_t flit_size = flit_bytes(built::configuration);

using PinMask = std::uint64_t;

template <class Visit>
void for_each_pin(PinMask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

// For a struct that fits one of Verilator's integers.
template <class Struct>
std::uint64_t packed(const Struct& value) {
  std::array<std::uint32_t, 2> words{};
  hw::BitWriter bits(words.data());
  built::pack(bits, value);
  return std::bit_cast<std::uint64_t>(words);
}

// Left alone, Verilator starts a pool of threads.
VerilatedContext* single_threaded_context() {
  VerilatedContext* context = Verilated::defaultContextp();
  if (context->threads() != 1) context->threads(1);
  return context;
}

class RtlEngine final : public SwitchEngine {
 public:
  explicit RtlEngine(Ports& outputs) : outputs_(outputs), rtl_(single_threaded_context()) {
    rtl_.rx_valid_i = rtl_.credit_valid_i = rtl_.write_valid_i = rtl_.tick_i = 0;
    rtl_.tx_hold_i = 0;
    rtl_.rst_ni = 0;
    tick();
    tick();
    rtl_.rst_ni = 1;
  }

  void configure(std::span<const hw::TableWrite> writes) override {
    rtl_.tick_i = 0;
    for (const hw::TableWrite& write : writes) {
      drive(write);
      tick();
    }
    rtl_.write_valid_i = 0;
    while (rtl_.idle_o == 0) tick();
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    packets_[port].push(cycle, std::move(packet));
    next_input_ = std::min(next_input_, cycle);
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    credits_[port].push(cycle, credit);
    next_input_ = std::min(next_input_, cycle);
  }

  void write(Cycle cycle, const hw::TableWrite& write) override {
    writes_.push(cycle, write);
    next_input_ = std::min(next_input_, cycle);
  }

  void run_until(Cycle end) override {
    for (Cycle cycle = next_cycle(); cycle < end; cycle = next_cycle()) {
      drive(cycle);
      probe_.show(cycle);
      tick();
      now_ = cycle + 1;
      ++clocked_cycles_;
      sample();
    }
  }

  [[nodiscard]] Cycle next_work() const override { return rtl_.idle_o != 0 ? next_input_ : now_; }

  [[nodiscard]] std::uint64_t clocked_cycles() const override { return clocked_cycles_; }

 private:
  // The payload of a packet that is part of the way through a port.
  struct Body {
    Payload payload;
    std::byte* next = nullptr;
    unsigned flits = 0;
  };

  // The end of a period sends nothing, so it is no work of its own: it is caught up on before the next input.
  [[nodiscard]] Cycle next_cycle() const {
    const Cycle next = std::min(next_work(), probe_.next_cycle(now_));
    if (rtl_.idle_o == 0 || rtl_.metering_o == 0) return next;
    return std::min(next, (now_ + hw::rate_period - 1) / hw::rate_period * hw::rate_period);
  }

  void tick() {
    rtl_.clk_i = 0;
    rtl_.eval();
    rtl_.clk_i = 1;
    rtl_.eval();
  }

  void drive(const hw::TableWrite& write) {
    rtl_.write_valid_i = 1;
    rtl_.write_table_i = write.row.index();
    rtl_.write_ports_i = write.ports.to_ullong();
    rtl_.write_row_i = std::visit([](const auto& row) { return packed(row); }, write.row);
  }

  void drive(Cycle cycle) {
    rtl_.tick_i = cycle % hw::rate_period == 0 ? 1 : 0;
    rtl_.rx_valid_i = arriving_;
    rtl_.credit_valid_i = rtl_.write_valid_i = 0;
    for_each_pin(arriving_, [&](unsigned port) {
      Body& body = arriving_bodies_[port];
      std::memcpy(rtl_.rx_flit_i[port].data(), body.next, flit_size);
      body.next += flit_size;
      if (--body.flits == 0) {
        arriving_ ^= PinMask{1} << port;
        body.payload = {};
      }
    });
    if (cycle < next_input_) return;

    if (writes_.next() == cycle) drive(writes_.pop());
    next_input_ = writes_.next();
    for (unsigned port = 0; port < ports; ++port) {
      if (packets_[port].next() == cycle) drive_header(port, packets_[port].pop());
      if (credits_[port].next() == cycle) {
        rtl_.credit_valid_i |= PinMask{1} << port;
        rtl_.credit_i[port] = packed(credits_[port].pop());
      }
      next_input_ = std::min({next_input_, packets_[port].next(), credits_[port].next()});
    }
  }

  void drive_header(unsigned port, Packet&& packet) {
    std::memset(rtl_.rx_flit_i[port].data(), 0, flit_size);
    hw::BitWriter bits(rtl_.rx_flit_i[port].data());
    built::pack(bits, packet.link);
    std::visit([&](const auto& header) { built::pack(bits, header); }, packet.header);
    rtl_.rx_valid_i |= PinMask{1} << port;
    if (packet.link.flits == 0) return;
    std::byte* first = packet.payload.data();
    arriving_bodies_[port] = {std::move(packet.payload), first, packet.link.flits};
    arriving_ |= PinMask{1} << port;
  }

  void sample() {
    for_each_pin(rtl_.tx_valid_o, [&](unsigned port) {
      Body& body = leaving_bodies_[port];
      if (body.flits == 0) return sample_header(port);
      std::memcpy(body.next, rtl_.tx_flit_o[port].data(), flit_size);
      body.next += flit_size;
      if (--body.flits == 0) body.payload = {};
    });
    for_each_pin(rtl_.credit_valid_o, [&](unsigned port) {
      const std::uint32_t word = rtl_.credit_o[port];
      hw::BitReader bits(&word);
      hw::Credit credit;
      built::unpack(bits, credit);
      outputs_.credit(port, now_, credit);
    });
  }

  void sample_header(unsigned port) {
    hw::BitReader bits(rtl_.tx_flit_o[port].data());
    Packet packet;
    built::unpack(bits, packet.link);
    if (packet.link.kind == hw::PacketKind::segment) packet.header = hw::SegmentHeader{};
    if (packet.link.kind == hw::PacketKind::rate) packet.header = hw::RateHeader{};
    std::visit([&](auto& header) { built::unpack(bits, header); }, packet.header);
    if (packet.link.flits != 0) {
      packet.payload = Payload(packet.link.flits * flit_size);
      leaving_bodies_[port] = {packet.payload, packet.payload.data(), packet.link.flits};
    }
    outputs_.packet(port, now_, std::move(packet));
  }

  Ports& outputs_;
  Vweir_switch rtl_;
  Probe probe_{rtl_};
  Cycle now_ = 0;  // the first cycle that has not been simulated
  std::uint64_t clocked_cycles_ = 0;

  std::array<TimedQueue<Packet>, ports> packets_;
  std::array<TimedQueue<hw::Credit>, ports> credits_;
  TimedQueue<hw::TableWrite> writes_;
  Cycle next_input_ = never;

  PinMask arriving_ = 0;
  std::array<Body, ports> arriving_bodies_, leaving_bodies_;
};

}  // namespace
}  // namespace weir::sim

extern "C" [[gnu::visibility("default")]] const weir::sim::SwitchModel weir_switch_model{
    &built::configuration, [](weir::sim::Ports& outputs) -> std::unique_ptr<weir::sim::SwitchEngine> {
      return std::make_unique<weir::sim::RtlEngine>(outputs);
    }};
