#include "driver/clock/call_log.hpp"

#include <sys/single_threaded.h>

#include <mutex>

#include "driver/abi/mix.hpp"
#include "driver/clock/call_names.hpp"
#include "driver/clock/rank.h"
#include "driver/clock/rank_clock.hpp"
#include "driver/clock/recorder.hpp"
#include "driver/clock/replayer.hpp"

namespace weir::driver {
namespace {

using abi::Role;

// A loop's polls become one note for each request that it tests. Further requests go under the last.
constexpr std::size_t most_polled = 8;

constexpr abi::Call no_call{.peer = -1, .source = -1};

struct Log {
  std::mutex mutex;
  bool is_child = false;  // of a process that had attached
  CallNames names;
  std::array<bool, abi::most_call_names> is_published{};

  const CallName* name = nullptr;  // of the call under way
  abi::Call* call = nullptr;       // in the slot, where a crash leaves it
  bool has_completed = false, has_polled_empty = false, has_started = false;
  std::uint64_t collective_bytes = 0;

  bool follows_empty_poll = false;
  std::array<abi::Polled, most_polled> polled{};
  std::size_t polled_used = 0;
  Picoseconds polling_idle{};        // that no completion has claimed yet
  Picoseconds clock_less_compute{};  // at the end of the last empty poll

  std::uint64_t digest = 0;
  bool is_replayer_open = false;
  Replayer replayer;
  Recorder recorder;
};

constinit Log state;

bool is_logged() {
  const abi::Settings& settings = keeper_link().settings();
  return (settings.keeps_journal || settings.replays) && !state.is_child;
}

// The rank's calls never overlap, but another thread may read a clock beside one.
std::unique_lock<std::mutex> lock_log() {
  return __libc_single_threaded != 0 ? std::unique_lock<std::mutex>() : std::unique_lock(state.mutex);
}

// The calls that a library makes for itself are part of the outermost.
bool is_in_programs_call() { return state.call != nullptr && !is_nested_call(); }

template <class Fields>
void write(const Fields& note) {
  if (keeper_link().settings().keeps_journal) keeper_link().note(now(), note);
}

template <class Fields>
void write_locked(const Fields& note) {
  const auto lock = lock_log();
  write(note);
}

Picoseconds clock_less_compute() { return now() - account().compute; }

void add_poll(const abi::Call& call) {
  std::size_t index = 0;
  const auto is_alike = [&](const abi::Polled& polled) {
    return polled.id == call.id && polled.request == call.request && polled.comm == call.comm;
  };
  while (index < state.polled_used && !is_alike(state.polled[index])) ++index;
  if (index == most_polled) --index;
  if (index == state.polled_used) {
    state.polled[state.polled_used++] = {call.began, {}, {}, 0, call.comm, call.request, call.id};
  }
  const Picoseconds time = now() - call.began;
  state.polled[index].time += time;
  state.polled[index].ended = now();
  ++state.polled[index].count;
  state.polling_idle += time;
  state.clock_less_compute = clock_less_compute();
}

void write_polls() {
  for (const abi::Polled& polled : std::span(state.polled).first(std::exchange(state.polled_used, 0))) {
    write(polled);
  }
}

// What starts now may be earlier, if collectives were free, by the polls before it.
template <class Fields>
void write_start(const Fields& note) {
  const auto lock = lock_log();
  write_polls();
  write(note);
}

void write_end(abi::Call& call, Role role, Picoseconds work) {
  if (role == Role::probe || (role == Role::poll && !state.has_completed)) return add_poll(call);
  const bool takes_time = now() > call.began;
  if (role == Role::local && !takes_time) return;
  write_polls();
  call.work = work;
  if (state.has_completed) call.polling = std::exchange(state.polling_idle, {});
  if (takes_time || call.comm != 0 || call.request != 0 || state.has_completed || state.has_started) {
    write(abi::Ended{call});
  }
}

}  // namespace

Picoseconds log_burst(const char* call, Picoseconds measured) {
  if (!is_logged()) return measured;
  const auto lock = lock_log();
  KeeperLink& link = keeper_link();
  const CallName& name = state.names.find(call);
  abi::Gap gap{name.text, is_anchor(name.role), state.follows_empty_poll,
               static_cast<std::uint8_t>(state.digest), measured};
  if (link.settings().replays) {
    if (!std::exchange(state.is_replayer_open, true)) state.replayer.open(link.map_recording());
    gap.burst = state.replayer.burst_for(gap, account().replay);
  }
  if (link.settings().keeps_journal) state.recorder.record(gap, name.id, link);
  return gap.burst;
}

void log_call_begin(const char* call) {
  if (!is_logged() || !keeper_link().is_attached()) return;
  const auto lock = lock_log();
  const CallName& name = state.names.find(call);
  abi::Journal& journal = keeper_link().slot().journal;
  if (!std::exchange(state.is_published[name.id], true)) journal.call_names[name.id].assign(name.text);
  state.name = &name;
  state.call = &journal.call;
  journal.call = no_call;
  journal.call.began = now();
  journal.call.id = name.id;
  state.has_completed = state.has_polled_empty = state.has_started = false;
  // A loop's sleeps and reads of a clock are part of its waiting.
  if (name.role == Role::poll && state.follows_empty_poll) {
    state.polling_idle += clock_less_compute() - state.clock_less_compute;
  }
}

void log_call_end(Picoseconds work) {
  if (state.call == nullptr) return;
  const auto lock = lock_log();
  if (state.call == nullptr) return;
  abi::Call& call = *std::exchange(state.call, nullptr);
  const Role role = state.name->role;
  if (role == Role::collective && !state.name->returns_request) {
    state.digest = abi::mix(state.digest, state.collective_bytes);
  }
  if (role != Role::local) {
    state.follows_empty_poll =
        role == Role::poll && !state.has_completed && (call.request != 0 || state.has_polled_empty);
  }
  write_end(call, role, work);
  call.id = 0;
}

void log_empty_poll() { state.has_polled_empty = true; }

// A Send from a call that does not send is an answer, as to MPI_Ssend.
void log_post(Rank peer, bool is_fetch) {
  if (state.call == nullptr) return;
  const Role role = state.name->role;
  if (is_fetch || role == Role::receive || completes_requests(role))
    write_locked(abi::Accepted{peer, state.call->began});
}

void log_collective(int comm, std::uint32_t tally, std::uint64_t bytes, Picoseconds began) {
  if (state.call == nullptr) return;
  state.collective_bytes = bytes;
  write_locked(abi::Counted{comm, tally, bytes, began});
}

void log_fork() {
  new (&state.mutex) std::mutex;
  state.call = nullptr;
  state.is_child = state.is_child || keeper_link().is_attached();
}

}  // namespace weir::driver

using namespace weir;
using namespace weir::driver;

void weir_rank_note_call(int comm, int peer, int tag, int64_t bytes, int source, int receive_tag) {
  if (!is_in_programs_call() || state.name->role == Role::local) return;
  abi::Call& call = *state.call;
  call.comm = comm;
  call.peer = peer;
  call.tag = tag;
  call.bytes = bytes;
  call.source = source;
  call.receive_tag = receive_tag;
  const Role role = state.name->role;
  if (!is_anchor(role)) return;
  state.digest = abi::mix(state.digest, bytes ^ std::int64_t{peer} << 50 ^ std::int64_t{tag} << 24);

  const bool blocks_in_send = role == Role::send && !state.name->returns_request;
  if (blocks_in_send || role == Role::exchange || role == Role::collective || role == Role::meeting) {
    write_start(abi::Began{call});
  }
}

void weir_rank_note_request(int request) {
  if (is_in_programs_call()) state.call->request = request;
}

void weir_rank_note_started(int request) {
  if (!is_in_programs_call()) return;
  state.has_started = true;
  write_start(abi::Started{request});
}

void weir_rank_note_completed(int request, int source, int tag, int64_t bytes) {
  if (!is_in_programs_call() || (request != 0 && !completes_requests(state.name->role))) return;
  state.has_completed = true;
  write_locked(abi::Completed{request, source, tag, bytes});
}

void weir_rank_note_created(int comm, int rank, int size, int context, int remote_size, int remote_context,
                            int (*member)(int comm, int index)) {
  if (state.call == nullptr) return;
  const auto digest_of = [&](int seed, int first, int count) {
    std::uint64_t digest = abi::mix(0, seed);
    for (int index = first; index < first + count; ++index) digest = abi::mix(digest, member(comm, index));
    return digest;
  };
  write_locked(abi::Created{comm, rank, size, remote_size, digest_of(context, 0, size),
                            remote_size > 0 ? digest_of(remote_context, size, remote_size) : 0,
                            state.call->id});
}

void weir_rank_note_named(int comm, const char* name) {
  if (state.call == nullptr || !keeper_link().settings().keeps_journal) return;
  const auto lock = lock_log();
  keeper_link().attach_to_journal(abi::Name{},
                                  as_bytes(std::span(name, strnlen(name, abi::max_inline_bytes))));
  write(abi::Named{comm});
}

void weir_rank_note_freed(int comm) {
  if (state.call != nullptr) write_locked(abi::Freed{comm});
}
