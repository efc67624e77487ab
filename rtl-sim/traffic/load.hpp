// One part of a workload while it runs: what it does on every host.
#pragma once

#include <functional>

#include "driver/abi/descriptors.hpp"
#include "driver/abi/notices.hpp"
#include "rtl-sim/traffic/figures.hpp"

namespace weir::traffic {

class Hosts;

using abi::never;
using OnFlow = std::function<void(const FlowRecord&)>;

// A load marks its cookies, addresses and steps with its number, above the bits that are its own.
inline constexpr unsigned own_bits = 60;
inline constexpr std::uint64_t own_mask = (1ULL << own_bits) - 1;

// Open loops run from `warm_up`; all else starts at `from`.
struct Window {
  Picoseconds warm_up, from, until;
};

class Load {
 public:
  // The load joins the hosts, which must outlive it.
  explicit Load(Hosts& hosts);
  Load(const Load&) = delete;
  virtual ~Load() = default;

  // When every group of the run is set up.
  virtual void start(const Window& window) = 0;

  // Called when the NIC raises the event, so no host's clock has reached `visible_at`. It may plan steps on
  // any rank, but must not post. Ranks hear the events of one cycle in no fixed order.
  virtual void hear(Rank rank, Picoseconds visible_at, const abi::Event& event, std::size_t inline_bytes) = 0;

  // A planned step is due. It may post and plan on this rank only.
  virtual void step(Rank rank, Picoseconds now, std::uint64_t token) = 0;

  // DMA. Messages have no memory: they read noise, and their writes are dropped.
  [[nodiscard]] virtual bool is_blank() const { return !has_real_bytes_; }
  virtual void read(std::uint64_t address, std::span<std::byte> into);
  virtual void write(std::uint64_t /*address*/, Bytes /*from*/) {}

  // When nothing more can happen. Throws sim::RunError if some of the load is left.
  [[nodiscard]] virtual Figures figures() const = 0;

  // The collectives that have finished so far.
  [[nodiscard]] virtual CollectiveTally tally() const { return {}; }

  // When the load is over, or the latest that it can be, or `never`.
  [[nodiscard]] Picoseconds ends_at() const { return ends_at_; }

 protected:
  [[nodiscard]] std::uint64_t marked(std::uint64_t own) const {
    return std::uint64_t{number_} << own_bits | own;
  }
  [[nodiscard]] abi::Envelope envelope(std::uint64_t tag, std::uint64_t data) const {
    return {tag, data, number_};
  }

  // Counted from 0.
  [[nodiscard]] unsigned part() const { return number_ - 1; }

  // An address, and inline bytes, for a message. They vary with `salt`.
  [[nodiscard]] std::uint64_t noise_address(std::uint64_t salt) const { return marked(salt % (1 << 16)); }
  [[nodiscard]] Bytes noise(std::uint64_t salt, std::size_t bytes) const {
    return {noise_ + (has_real_bytes_ ? salt % noise_period : 0), bytes};
  }

  Hosts& hosts() const { return hosts_; }
  void end_at(Picoseconds time) { ends_at_ = time; }

 private:
  static constexpr std::size_t noise_period = 4093;

  Hosts& hosts_;
  std::uint8_t number_;  // from 1, so that no address is null
  bool has_real_bytes_;  // the fast engine never looks at a message's
  const std::byte* noise_;
  Picoseconds ends_at_ = never;
};

// Throws sim::RunError unless `left`, a count of things, is 0 when the fabric has stopped.
void check_none_left(std::uint64_t left, const std::string& thing);

// Fills `into` from a pattern that repeats, starting `offset` bytes into it.
void copy_repeating(Bytes pattern, std::uint64_t offset, std::span<std::byte> into);

}  // namespace weir::traffic
