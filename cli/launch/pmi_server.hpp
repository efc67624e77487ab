// The server of PMI-1, the protocol by which MPI libraries find their rank, swap addresses and abort.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "driver/abi/units.hpp"
#include "rtl-sim/time/descriptor.hpp"

namespace weir::launch {

class PmiServer {
 public:
  struct Hooks {
    std::function<void(Rank)> enter_barrier;
    std::function<void()> release_barrier;  // before any rank hears of it
    std::function<void(Rank, int code)> abort;
  };

  enum class Phase : std::uint8_t { unused, initialized, finalized };

  // `sockets` is indexed by rank.
  PmiServer(std::vector<sim::Descriptor> sockets, Rank ranks_per_host, Hooks hooks);

  // Answers what the rank has sent. Throws sim::RunError if that is not PMI-1.
  void serve(Rank rank);

  [[nodiscard]] int socket(Rank rank) const { return clients_[rank].socket.get(); }
  [[nodiscard]] Phase phase(Rank rank) const { return clients_[rank].phase; }

 private:
  using Fields = std::map<std::string, std::string>;

  struct Client {
    sim::Descriptor socket;
    std::string input;
    Phase phase = Phase::unused;
    bool is_in_barrier = false;
    Fields spawn;  // a request of several lines, so far
  };

  void handle(Rank rank, Fields request);
  void continue_spawn(Rank rank, Fields line);
  std::string look_up(const std::string& command, Fields& request);
  void enter_barrier(Rank rank);
  void reply(Rank rank, const std::string& text);

  std::vector<Client> clients_;
  Hooks hooks_;
  Fields values_, ports_;
  Rank in_barrier_ = 0;
};

}  // namespace weir::launch
