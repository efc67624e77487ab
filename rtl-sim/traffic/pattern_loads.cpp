// The point-to-point patterns, as one batch or as an open loop.
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/costs.hpp"
#include "rtl-sim/traffic/destinations.hpp"
#include "rtl-sim/traffic/loads.hpp"
#include "rtl-sim/traffic/messenger.hpp"
#include "rtl-sim/traffic/times.hpp"

namespace weir::traffic {
namespace {

// The shortest long messages then fill a send queue.
constexpr std::uint32_t most_offers = abi::send_queue_bytes / abi::max_inline_bytes;

class PatternLoad : public Messenger {
 protected:
  PatternLoad(const MessagePattern& chosen, Setting setting)
      : Messenger(setting.hosts, most_offers),
        pattern(chosen),
        cycle(setting.hosts.platform.switches.cycle),
        destinations(chosen.pairing, setting.hosts.platform, setting.hosts.ranks(), setting.random.split()),
        histogram(cycle) {
    for (Rank rank = 0; rank < hosts().ranks(); ++rank) streams.push_back(setting.random.split());
  }

  void start_senders() {
    for (Rank rank = destinations.first_sender(); rank < hosts().ranks(); ++rank) plan_next(rank);
  }

  // Messages count from 1 at each sender.
  void draw_at(Message& message, Picoseconds start) {
    const Rank source = message.source;
    message = {source, destinations.draw(source, streams[source]), pattern.bytes, message.number + 1, start};
  }

  [[nodiscard]] Volume volume(std::uint64_t messages) const {
    Volume sum;
    sum.add(hosts().shape, pattern.bytes, messages);
    return sum;
  }

  [[nodiscard]] Throughput throughput(std::uint64_t messages, Picoseconds span) const {
    return volume(messages).over(span, cycle, destinations.senders());
  }

  [[nodiscard]] std::string name() const {
    return std::string(pairing_names.at(static_cast<std::size_t>(pattern.pairing)));
  }

  const MessagePattern pattern;
  const Picoseconds cycle;
  const Destinations destinations;
  std::vector<Random> streams;  // by rank, so that the order in which hosts run changes nothing
  Histogram histogram;
  Window window{};
  std::uint64_t arrived = 0;
  Picoseconds last_arrival{};
};

class Batch final : public PatternLoad {
 public:
  Batch(const MessagePattern& chosen, const Setting& setting)
      : PatternLoad(chosen, setting),
        on_flow_(setting.on_flow),
        flows_(chosen.count * destinations.senders()) {}

  void start(const Window& given) override {
    window = given;
    start_senders();
  }

  [[nodiscard]] Figures figures() const override {
    check_none_left(flows_ - arrived, "flow");
    return {.name = name(),
            .description =
                fmt::format("a batch of {} of {} from each of {}", sim::count_of(pattern.count, "flow"),
                            readable_size(pattern.bytes), sim::count_of(destinations.senders(), "rank")),
            .offered = throughput(flows_, {}),
            .delivered = throughput(arrived, last_arrival - window.from),
            .completion = histogram.times(),
            .data_packets = volume(arrived).packets};
  }

 private:
  bool draw(Message& message) override {
    draw_at(message, window.from);
    return message.number <= pattern.count;
  }

  void arrive(const Message& message, Picoseconds at) override {
    histogram.add(at - message.start);
    last_arrival = std::max(last_arrival, at);
    if (++arrived == flows_) end_at(last_arrival);
    if (!on_flow_) return;
    const std::uint64_t number =
        (message.source - destinations.first_sender()) * pattern.count + message.number - 1;
    on_flow_({part(), number, message.source, message.destination, message.bytes, message.start, at});
  }

  const OnFlow& on_flow_;
  std::uint64_t flows_;
};

// Latency is that of the messages made within the window, and throughput that of those which arrive in it.
// The load stays on until they and the run's other loads are through. Saturation can starve a sender for
// ever, so its own messages keep it on for at most one more window, and other loads for a hundred.
class OpenLoop final : public PatternLoad {
 public:
  OpenLoop(const MessagePattern& chosen, double load, const Setting& setting)
      : PatternLoad(chosen, setting),
        load_(load),
        chance_(load / static_cast<double>(volume(1).flits)),
        gaps_(chance_) {}

  void start(const Window& given) override {
    window = given;
    start_senders();
    end_at(awaited_ == 0 ? window.until : window.until + (window.until - window.from));
  }

  [[nodiscard]] Figures figures() const override {
    check_none_left(awaited_, "message");
    const Picoseconds span = window.until - window.from;
    const std::optional<Times> latency = histogram.times();
    const std::uint64_t made = latency ? latency->count : 0;
    Figures figures{.name = name(),
                    .description = fmt::format(
                        "open loop at load {}, messages of {} ({}), for {} after a warm-up of {}", load_,
                        readable_size(pattern.bytes), sim::count_of(volume(1).flits, "flit"),
                        readable_time(span), readable_time(window.from - window.warm_up)),
                    .offered = throughput(made, span),
                    .delivered = throughput(arrived_in_window_, span),
                    .latency = latency,
                    .data_packets = volume(arrived).packets};
    if (made == 0)
      figures.notes.emplace_back("no message was made in the measured time; raise --duration or --load");
    if (arrived_in_window_ < made - made / 20) {
      figures.notes.emplace_back(
          "under 95% of the offered load was delivered: the fabric is saturated, and latency grows with "
          "--duration, or "
          "the run is too short");
    }
    if (hosts().ends_at() > latest_end()) {
      figures.notes.emplace_back(
          "it was switched off, and the other loads finished without it; a longer --duration keeps it on");
    }
    if (const Picoseconds gap = hosts().platform.nic.gap; chance_ * seconds(gap) > seconds(cycle)) {
      figures.notes.push_back(
          fmt::format("a NIC starts at most one message in nic.gap, {}, which is too few for this load",
                      readable_time(gap)));
    }
    return figures;
  }

 private:
  bool draw(Message& message) override {
    const Picoseconds last = message.number == 0 ? window.warm_up - cycle : message.start;
    draw_at(message, last + gaps_.draw(streams[message.source]) * cycle);
    if (message.start < window.until) ++awaited_;
    return true;
  }

  [[nodiscard]] bool is_wanted(const Message& message, Picoseconds now) const override {
    return message.start < window.until || now < std::min(hosts().ends_at(), latest_end());
  }

  [[nodiscard]] Picoseconds latest_end() const {
    return window.until +
           100 * std::clamp<Picoseconds>(window.until - window.from, 50us, abi::end_of_time / 200);
  }

  void arrive(const Message& message, Picoseconds at) override {
    ++arrived;
    if (at >= window.from && at < window.until) ++arrived_in_window_;
    if (message.start >= window.until) return;
    if (message.start >= window.from) histogram.add(at - message.start);
    last_arrival = std::max(last_arrival, at);
    if (--awaited_ == 0) end_at(std::clamp(last_arrival, window.until, ends_at()));
  }

  double load_;
  double chance_;  // that a sender makes a message in a cycle
  Gaps gaps_;
  std::uint64_t awaited_ = 0;  // drawn for before the window's end, and not yet arrived
  std::uint64_t arrived_in_window_ = 0;
};

}  // namespace

std::unique_ptr<Load> make_load(const MessagePattern& pattern, const Setting& setting) {
  if (pattern.load) return std::make_unique<OpenLoop>(pattern, *pattern.load, setting);
  return std::make_unique<Batch>(pattern, setting);
}

}  // namespace weir::traffic
