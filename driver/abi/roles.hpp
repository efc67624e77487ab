// What a library call does, told from its name.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace weir::abi {

enum class Role : std::uint8_t {
  // How often a program makes these three may depend on timing.
  local,      // needs no other rank
  poll,       // returns whether or not anything has happened
  wait_some,  // waits for as many requests as happen to end together

  wait,
  probe,
  start,
  free_request,

  // Each of the rest is an operation of its own, which a request may stand for.
  send,
  receive,
  exchange,  // a send and a receive
  one_sided,
  collective,
  meeting,  // all members of a communicator call it, but it is not one of MPI's collectives
  other,
};

// The calls that a replay expects in the same order, whatever the network's timing.
constexpr bool is_anchor(Role role) { return role > Role::wait_some; }

constexpr bool is_operation(Role role) { return role >= Role::send; }

constexpr bool completes_requests(Role role) {
  return role == Role::poll || role == Role::wait_some || role == Role::wait;
}

// "Allreduce" for MPI_Allreduce, MPI_Iallreduce and MPI_Allreduce_init, but for the case of its first letter.
constexpr std::string_view stem_of(std::string_view call) {
  if (call.starts_with("MPI_")) call.remove_prefix(4);
  const bool is_word = call.starts_with("Is_") || (call.starts_with("In") && !call.starts_with("Ineighbor"));
  if (call.size() > 1 && call[0] == 'I' && !is_word) call.remove_prefix(1);
  if (call.ends_with("_init")) call.remove_suffix(5);
  return call;
}

inline Role role_of(std::string_view call) {
  using Names = std::initializer_list<std::string_view>;
  const std::string_view stem = stem_of(call);
  const auto begins_with = [&](Names names) {
    return std::ranges::any_of(names, [&](std::string_view name) {
      return !stem.empty() && std::tolower(stem[0]) == name[0] && stem.substr(1).starts_with(name.substr(1));
    });
  };
  if (!call.starts_with("MPI_")) {
    if (begins_with({"fi_cq_read", "fi_eq_read", "a poll"})) return Role::poll;
    return begins_with({"a read", "pause", "opening"}) || call.starts_with("MPIX_") ? Role::local
                                                                                    : Role::other;
  }
  if (begins_with({"test_cancelled", "reduce_local", "comm_create_errhandler", "comm_create_keyval",
                   "win_create_errhandler", "win_create_keyval", "initialized", "finalized", "get_address",
                   "get_count", "get_elements", "get_library", "get_processor", "get_version", "get_hw"})) {
    return Role::local;
  }
  if (call == "MPI_Iprobe" || call == "MPI_Improbe") return Role::poll;
  if (begins_with({"test", "request_get_status", "parrived", "win_test", "win_sync"})) return Role::poll;
  if (begins_with({"waitsome"})) return Role::wait_some;
  if (begins_with({"wait"})) return Role::wait;
  if (begins_with({"probe", "mprobe"})) return Role::probe;
  if (begins_with({"start"})) return Role::start;
  if (begins_with({"request_free"})) return Role::free_request;
  if (begins_with({"sendrecv"})) return Role::exchange;
  if (begins_with({"send", "bsend", "rsend", "ssend", "psend"})) return Role::send;
  if (begins_with({"recv", "mrecv", "precv"})) return Role::receive;
  if (begins_with({"put", "get", "accumulate", "rput", "rget", "raccumulate", "fetch_and", "compare_and",
                   "win_lock", "win_unlock", "win_flush", "win_post", "win_start", "win_complete",
                   "win_wait"})) {
    return Role::one_sided;
  }
  if (begins_with({"barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall",
                   "scan", "exscan", "neighbor_"})) {
    return Role::collective;
  }
  if (begins_with({"init", "comm_idup", "comm_create_group", "comm_create_from", "intercomm_", "pready"})) {
    return Role::other;
  }
  if (begins_with({"comm_dup", "comm_split", "comm_create", "cart_create", "cart_sub", "graph_create",
                   "dist_graph_create", "win_create", "win_allocate", "win_fence", "finalize"}) ||
      call == "MPI_Win_free") {
    return Role::meeting;
  }
  return Role::local;
}

}  // namespace weir::abi
