#include "cli/profile/profiler.hpp"

#include "cli/profile/recording.hpp"
#include "cli/profile/tables.hpp"

namespace weir::profile {

struct Profiler::Parts {
  Parts(const sim::Channel& ranks, const Files& files)
      : channel(ranks),
        labels(channel),
        tables(files.profile, labels),
        communicators(channel.ranks(), [this](const Communicator& each) { tables.add_communicator(each); }),
        trace(files.trace.empty() ? nullptr : std::make_unique<Trace>(files.trace, channel.ranks(), labels)),
        analysis(channel.ranks(), labels, communicators, trace.get()) {
    if (!files.recording.empty()) recording.emplace(files.recording, channel.ranks());
  }

  const sim::Channel& channel;
  Labels labels;
  Tables tables;
  Communicators communicators;
  std::unique_ptr<Trace> trace;
  Analysis analysis;
  std::optional<RecordingWriter> recording;
};

Profiler::Profiler(Files files, const Platform& platform, const manager::Network& network)
    : files_(std::move(files)), platform_(platform), network_(network) {}

Profiler::~Profiler() = default;

template <class Step>
void Profiler::attempt(Step step) {
  if (failure_) return;
  try {
    step();
  } catch (const std::runtime_error&) {
    failure_ = std::current_exception();
    parts_.reset();
  }
}

void Profiler::open(const sim::Channel& channel) {
  attempt([&] { parts_ = std::make_unique<Parts>(channel, files_); });
}

void Profiler::take_bursts(Rank rank, Bytes bytes) {
  attempt([&] {
    if (parts_->recording) parts_->recording->add(rank, bytes);
  });
}

void Profiler::take(Rank rank, Picoseconds time, const abi::Note& note, std::string_view text) {
  attempt([&] { parts_->analysis.take(rank, time, note, text); });
}

void Profiler::close(Picoseconds end) {
  end_ = end;
  attempt([&] {
    const Rank ranks = parts_->channel.ranks();
    Picoseconds if_free{};
    for (Rank rank = 0; rank < ranks; ++rank) {
      const abi::Slot& slot = parts_->channel.slot(rank);
      const RankFigures& figures = parts_->analysis.finish(rank, slot, end);
      parts_->tables.add_rank(rank, network_.placement[rank], figures, slot.account);
      if_free = std::max(if_free, figures.end - figures.gain);
    }
    parts_->communicators.retire_all();

    Overview overview;
    if (parts_->communicators.has_seen_any()) overview.if_collectives_free = if_free;
    for (const auto& [kind, sum] : parts_->tables.sums()) {
      overview.by_kind[kind] = {sum.waiting_seconds / ranks, sum.transfer_seconds / ranks};
    }
    parts_->tables.add_run(ranks, end, overview.if_collectives_free);
    overview_ = overview;
  });
}

void Profiler::keep(const sim::FabricCounters& counters) {
  if (failure_) std::rethrow_exception(failure_);
  if (!overview_) return;
  if (parts_->recording) parts_->recording->keep();
  if (parts_->trace) parts_->trace->keep();
  parts_->tables.add_network(network_, counters, platform_.switches.cycle, end_);
  parts_->tables.keep();
}

}  // namespace weir::profile
