// The table through which MPICH calls the netmod.
#include <cstdio>
#include <utility>

#include "driver/clock/rank.h"
#include "mpich-netmod/netmod/collectives.hpp"
#include "mpich-netmod/netmod/messages.hpp"
#include "mpich-netmod/netmod/stuck.hpp"

namespace weir::netmod {
namespace {

// A poll stops after so many completions, so that a flood cannot keep MPI_Test from returning.
constexpr int most_completions_a_poll = 16;

struct Netmod {
  int rank, ranks;
  Network network{ranks};
  Messages messages{network};
  Collectives collectives{network};
};

// From MPI_Init to MPI_Finalize. A program that exits in between must not run its destructor.
Netmod* netmod = nullptr;

void describe(char* text, std::size_t size) {
  text[0] = '\0';
  if (netmod == nullptr) return;
  error_of([&] { std::snprintf(text, size, "%s", describe_waiting(netmod->collectives).c_str()); });
}

int open(const weir_mpich* services, int rank, int ranks, std::size_t* longest_header) {
  mpich = services;
  return error_of([&] {
    netmod = new Netmod{rank, ranks};
    *longest_header = netmod->messages.longest_header();
    weir_rank_on_stuck(describe);
  });
}

int close() {
  const int error = error_of([] { netmod->messages.finish(netmod->rank, netmod->ranks); });
  delete std::exchange(netmod, nullptr);
  release_custom_operators();
  return error;
}

// A wait takes one completion, so that its caller goes on as soon as it can.
int progress(bool sleep, int* made_progress) {
  return error_of([&] {
    const int limit = sleep ? 1 : most_completions_a_poll;
    int taken = 0;
    while (taken < limit && netmod->network.complete_one(sleep)) ++taken;
    const bool sent = netmod->messages.retry(), moved = netmod->collectives.advance();
    if (sent || moved || taken > 0) *made_progress = 1;
  });
}

int advance(int* made_progress) {
  return error_of([&] { *made_progress = netmod->collectives.advance() ? 1 : 0; });
}

int send(int peer, int handler, const void* header, std::size_t header_bytes, const void* data,
         MPI_Aint count, MPI_Datatype type, Request* request) {
  return error_of([&] {
    netmod->messages.send(peer, handler, {static_cast<const std::byte*>(header), header_bytes},
                          {data, count, type}, request);
  });
}

int fetch(weir_offer offer, void* buffer, std::size_t bytes, Request* request) {
  return error_of([&] { netmod->messages.fetch(offer, buffer, bytes, request); });
}

int run(const weir_call* call) {
  return error_of([&] { netmod->collectives.run(*call); });
}

int begin(const weir_call* call, Request* request) {
  return error_of([&] { netmod->collectives.begin(*call, request); });
}

int prepare(const weir_call* call, void** persistent) {
  return error_of([&] { *persistent = netmod->collectives.prepare(*call); });
}

int restart(void* persistent, Request* request) {
  return error_of([&] { netmod->collectives.restart(persistent, request); });
}

void discard(void* persistent) {
  if (netmod != nullptr) netmod->collectives.discard(persistent);
}

void comm_freed(MPI_Comm comm) {
  if (netmod != nullptr) netmod->collectives.comm_freed(comm);
}

int set_rules(MPI_Comm comm, const char* text) {
  return error_of([&] { netmod->collectives.set_rules(comm, text); });
}

const char* rules(MPI_Comm comm) {
  const char* text = nullptr;
  error_of([&] { text = netmod->collectives.communicator(comm)->rules(); });
  return text;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const weir_netmod WEIR_NETMOD{
    open,  close,   progress, advance, send,       fetch,     run,
    begin, prepare, restart,  discard, comm_freed, set_rules, rules};

}  // namespace weir::netmod
