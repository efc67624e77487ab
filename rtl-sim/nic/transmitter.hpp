// A NIC's link: its flows and groups take turns, a packet at a time, from when each is due.
#pragma once

#include <optional>
#include <vector>

#include "congestion/scheme.hpp"
#include "rtl-sim/engines/fifo.hpp"
#include "rtl-sim/engines/switch_engine.hpp"
#include "rtl-sim/nic/surroundings.hpp"

namespace weir::sim {

class Sender {
 public:
  explicit Sender(bool needs_credit) : needs_credit_(needs_credit) {}
  virtual ~Sender() = default;

  // From when it wants a turn, or `never`.
  [[nodiscard]] virtual Cycle due() const = 0;

  [[nodiscard]] virtual bool is_hurried() const { return false; }

  // Nothing, if it has none to send after all.
  virtual std::optional<Packet> take_turn(Cycle now) = 0;

 private:
  friend class Transmitter;

  bool needs_credit_;
  bool is_in_line_ = false;
  Cycle timer_ = never;
};

class Transmitter {
 public:
  Transmitter(const Surroundings& surroundings, manager::HostId host, Ports& link, unsigned credits);

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] manager::HostId host() const { return host_; }
  [[nodiscard]] Observer* observer() const { return observer_; }
  congestion::Scheme& scheme() { return *scheme_; }

  // Call it whenever the sender may have become due sooner. It must live until it is forgotten.
  void reconsider(Sender& sender);
  void forget(const Sender& sender);

  // Answers go before all else.
  void answer(Packet packet) { answers_.push(std::move(packet)); }

  void credit(Cycle cycle, hw::Credit credit) { returning_credits_.push(cycle, credit); }

  [[nodiscard]] Cycle next_work() const;
  void begin_cycle(Cycle cycle);
  void end_cycle();

 private:
  struct Turn {
    std::uint64_t ticket;
    Sender* sender;
  };

  struct Timer {
    Cycle due;
    Turn turn;

    bool operator<(const Timer& other) const {
      return due != other.due ? due > other.due : turn.ticket > other.turn.ticket;
    }
  };

  [[nodiscard]] bool has_credit() const { return credits_ > packet_flits_; }
  void line_up(Sender& sender);
  void take_timers(Cycle until);
  Fifo<Turn>& next_line();
  std::optional<Packet> next_packet();

  Ports& link_;
  Observer* observer_;
  manager::HostId host_;
  unsigned packet_flits_, credits_;
  Cycle now_ = 0, link_free_at_ = 0;
  std::unique_ptr<congestion::Scheme> scheme_;
  TimedQueue<hw::Credit> returning_credits_;

  // Segments need no credit, so they must be able to pass messages that have none.
  Fifo<Turn> message_turns_, segment_turns_;
  Fifo<Turn> hurried_turns_;
  unsigned hurried_in_a_row_ = 0;
  Fifo<Packet> answers_;
  std::vector<Timer> timers_;  // a heap; one that its sender no longer names is stale
  std::uint64_t next_ticket_ = 0;
};

}  // namespace weir::sim
