// Follows all ranks' notes in the order of time: matches their sends, receives and collectives, books each
// call's time, and keeps for each rank the time that free collectives would have gained it.
#pragma once

#include <map>
#include <memory>

#include "cli/profile/ending.hpp"
#include "cli/profile/trace.hpp"

namespace weir::profile {

struct RankFigures {
  Picoseconds end{}, gain{};
  std::string unfinished_call;  // in which the run ended
  Ledger ledger;                // of calls with no communicator
};

class Analysis {
 public:
  // `trace` may be null.
  Analysis(Rank ranks, Labels& labels, Communicators& communicators, Trace* trace)
      : labels_(labels), communicators_(communicators), trace_(trace), ranks_(ranks) {}

  void take(Rank rank, Picoseconds time, const abi::Note& note, std::string_view text);

  // Books what the rank left unfinished. A call under way has waited until `end` of the run.
  const RankFigures& finish(Rank rank, const abi::Slot& slot, Picoseconds end);

 private:
  using Owned = std::unique_ptr<Operation>;

  using Start = std::pair<const Member*, Picoseconds>;

  struct State {
    Rank rank = 0;
    Picoseconds time{};  // of the present note
    RankFigures figures;
    Owned current = std::make_unique<Operation>();
    bool has_begun = false;
    Picoseconds gain_of_polls{};                   // counted ahead of the completion that will judge it
    std::unordered_map<int, Owned> requests;       // MPI uses its handles again, so these are kept
    std::multimap<Start, Operation*> collectives;  // under way
    std::vector<Operation*> finished, started;     // by the present call
    std::optional<abi::Completed> own_message;     // of a blocking receive
    std::vector<abi::Polled> loose_polls;          // of no request
    std::unordered_map<Rank, Moment> accepted;     // by the rank that accepted
    std::vector<Member*> freed;
  };

  void on(State& state, const abi::Began& note);
  void on(State& state, const abi::Ended& note);
  void on(State& state, const abi::Polled& note);
  void on(State& state, const abi::Started& note);
  void on(State& state, const abi::Completed& note);
  void on(State& state, const abi::Counted& note);
  void on(State& state, const abi::Accepted& note);
  void on(State& state, const abi::Created& note);
  void on(State& state, const abi::Freed& note);

  void begin(State& state, const abi::Call& call);
  void start(State& state, Operation& operation, Picoseconds time);
  void complete(State& state, Operation& operation, const abi::Completed& note);
  void settle(State& state, Operation& operation);
  void book_loose_polls(State& state, Operation* receive);
  void release_freed(State& state);
  Picoseconds book_end(State& state, const Function& function, const abi::Call& call);
  static Operation* find(State& state, int request);

  Labels& labels_;
  Communicators& communicators_;
  Trace* trace_;
  std::vector<State> ranks_;
  Picoseconds largest_gain_{};
};

}  // namespace weir::profile
