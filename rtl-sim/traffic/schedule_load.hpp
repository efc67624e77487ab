// Runs a GOAL schedule. A cpu does one thing at a time, in the order in which things become ready, and is
// charged what a rank is for each command that it posts and each event that it takes.
#pragma once

#include "rtl-sim/traffic/hosts.hpp"
#include "rtl-sim/traffic/loads.hpp"
#include "rtl-sim/traffic/matcher.hpp"

namespace weir::traffic {

class ScheduleLoad final : public Load {
 public:
  ScheduleLoad(const Schedule& schedule, const Setting& setting);

  void start(const Window& window) override;
  void hear(Rank rank, Picoseconds visible_at, const abi::Event& event, std::size_t inline_bytes) override;
  void step(Rank rank, Picoseconds now, std::uint64_t token) override;
  [[nodiscard]] Figures figures() const override;

 private:
  using Index = Schedule::Index;
  using Operation = Schedule::Operation;

  // What happens to an operation. Steps of one instant run in this order, and then in that of the file, so
  // all that becomes ready in an instant is known before any of it takes a cpu.
  enum class Stage : std::uint8_t {
    start,  // a send or a calc has its cpu
    finish,
    post,       // a send joins the rank's outbox
    flush,      // the outbox goes to the NIC
    fetch,      // a receive has met an offer
    arrive,     // a send, at its destination
    take_done,  // of either end of a long message
    ready_send,
    ready_recv,
    ready_calc,
  };

  struct Progress {
    std::uint32_t awaited = 0;       // operations that it still waits for
    Index partner = Schedule::none;  // the send or the receive that it met
    std::uint32_t offer = 0;
    bool is_finished = false;
    Picoseconds start = never, arrival = never;  // the second of a send only
  };

  struct Processor {
    std::vector<Picoseconds> free_at;  // by cpu
    sim::Fifo<Index> outbox;           // sends, in order, that wait for the send queue
    Picoseconds finish{};
  };

  void plan(Index index, Picoseconds at, Stage stage);
  void plan_ready(Index index, Picoseconds at);
  Picoseconds occupy(Index index, Picoseconds now, Picoseconds cost, Stage then);
  void release(Index index, Picoseconds now, bool on_start);
  void finish(Index index, Picoseconds now);
  void flush(Rank rank, Picoseconds now);
  void meet(Index send, Index recv, Picoseconds now);
  [[nodiscard]] std::string what_is_left() const;

  const Schedule& schedule_;
  const OnFlow& on_flow_;
  Matcher matcher_;
  std::vector<Progress> progress_;     // by operation
  std::vector<Processor> processors_;  // by rank
  std::size_t unfinished_;
  Picoseconds last_finish_{};
};

}  // namespace weir::traffic
