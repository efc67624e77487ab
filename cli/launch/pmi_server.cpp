#include "cli/launch/pmi_server.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <sstream>

#include "rtl-sim/fabric/run_error.hpp"

namespace weir::launch {
namespace {

constexpr std::size_t longest_line = 64 << 10;

// A line is words of the form key=value.
std::map<std::string, std::string> parse(const std::string& line) {
  std::map<std::string, std::string> fields;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    fields.emplace(word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1));
  }
  return fields;
}

}  // namespace

PmiServer::PmiServer(std::vector<sim::Descriptor> sockets, Rank ranks_per_host, Hooks hooks)
    : hooks_(std::move(hooks)) {
  for (sim::Descriptor& socket : sockets) clients_.push_back({std::move(socket)});
  const std::size_t hosts = (clients_.size() + ranks_per_host - 1) / ranks_per_host;
  values_["PMI_process_mapping"] = fmt::format("(vector,(0,{},{}))", hosts, ranks_per_host);
}

void PmiServer::serve(Rank rank) {
  Client& client = clients_[rank];
  std::array<char, 4096> chunk{};
  for (ssize_t size = chunk.size(); size == chunk.size();) {
    size = recv(client.socket.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) client.socket = {};
    if (size <= 0) return;
    client.input.append(chunk.data(), size);
    for (std::size_t end = 0; (end = client.input.find('\n')) != std::string::npos;) {
      Fields request = parse(client.input.substr(0, end));
      client.input.erase(0, end + 1);
      if (!request.empty()) handle(rank, std::move(request));
    }
    if (client.input.size() > longest_line) throw sim::RunError(rank, "sent a PMI request that has no end");
  }
}

void PmiServer::handle(Rank rank, Fields request) {
  Client& client = clients_[rank];
  if (request.contains("mcmd") || !client.spawn.empty()) return continue_spawn(rank, std::move(request));

  const std::string command = request["cmd"];
  if (command == "init") {
    if (request["pmi_version"] != "1") throw sim::RunError(rank, "asked for another version of PMI than 1");
    client.phase = Phase::initialized;
    reply(rank, "response_to_init pmi_version=1 pmi_subversion=1 rc=0");
  } else if (command == "finalize") {
    client.phase = Phase::finalized;
    reply(rank, "finalize_ack");
  } else if (command == "barrier_in") {
    enter_barrier(rank);
  } else if (command == "abort") {
    hooks_.abort(rank, std::atoi(request["exitcode"].c_str()));
  } else if (const std::string answer = look_up(command, request); !answer.empty()) {
    reply(rank, answer);
  } else {
    throw sim::RunError(rank, fmt::format("sent the unknown PMI command '{:.40}'", command));
  }
}

// The commands that neither wait nor change a rank's phase. Empty for any other.
std::string PmiServer::look_up(const std::string& command, Fields& request) {
  if (command == "get_maxes") return "maxes kvsname_max=256 keylen_max=64 vallen_max=1024";
  if (command == "get_appnum") return "appnum appnum=0";
  if (command == "get_my_kvsname") return "my_kvsname kvsname=weir";
  if (command == "get_universe_size") return fmt::format("universe_size size={}", clients_.size());
  if (command == "put") {
    values_[request["key"]] = request["value"];
    return "put_result rc=0";
  }
  if (command == "get") {
    const auto found = values_.find(request["key"]);
    return found == values_.end() ? "get_result rc=-1 msg=no_such_key"
                                  : "get_result rc=0 value=" + found->second;
  }
  if (command == "publish_name") {
    const bool is_new = ports_.emplace(request["service"], request["port"]).second;
    return is_new ? "publish_result rc=0" : "publish_result rc=-1 msg=already_published";
  }
  if (command == "unpublish_name") {
    return ports_.erase(request["service"]) > 0 ? "unpublish_result rc=0"
                                                : "unpublish_result rc=-1 msg=no_such_name";
  }
  if (command == "lookup_name") {
    const auto found = ports_.find(request["service"]);
    return found == ports_.end() ? "lookup_result rc=-1 msg=no_such_name"
                                 : "lookup_result rc=0 port=" + found->second;
  }
  return {};
}

// A spawn has a block of lines for each program, and one answer after the last.
void PmiServer::continue_spawn(Rank rank, Fields line) {
  Fields& block = clients_[rank].spawn;
  block.merge(line);
  if (!block.contains("endcmd")) return;
  if (block["spawnssofar"] == block["totspawns"])
    reply(rank, "spawn_result rc=-1 msg=Weir_cannot_spawn_processes");
  block.clear();
}

void PmiServer::enter_barrier(Rank rank) {
  if (std::exchange(clients_[rank].is_in_barrier, true))
    throw sim::RunError(rank, "entered the PMI barrier twice");
  hooks_.enter_barrier(rank);
  if (++in_barrier_ < clients_.size()) return;
  in_barrier_ = 0;
  hooks_.release_barrier();
  for (Rank member = 0; member < clients_.size(); ++member) {
    clients_[member].is_in_barrier = false;
    reply(member, "barrier_out");
  }
}

// A rank that has died cannot be answered, and its end is reported elsewhere.
void PmiServer::reply(Rank rank, const std::string& text) {
  const std::string line = "cmd=" + text + '\n';
  const ssize_t sent = send(socket(rank), line.data(), line.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0 ? errno == EAGAIN : sent < std::ssize(line))
    throw sim::RunError(rank, "does not read its PMI answers");
}

}  // namespace weir::launch
