#include "cli/report/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/profile/database.hpp"

namespace weir::report {
namespace {

using manager::Peer;
using profile::Database;
using Row = std::vector<std::string>;

constexpr unsigned most_trees = 6, most_ports = 1024;

double real(const std::string& text) { return std::strtod(text.c_str(), nullptr); }
unsigned whole(const std::string& text) { return std::strtoul(text.c_str(), nullptr, 10); }

void check(bool holds) {
  if (!holds) throw std::runtime_error("its tables disagree");
}

void read_calls(Database& database, Profile& profile) {
  constexpr const char* query = R"(
    SELECT name, made_by, size, is_inter, kind, iif(kind = 'other', function, operation), path, algorithm,
      reason, size_up_to,
      sum(operations), sum(bytes), sum(waiting_seconds), sum(transfer_seconds),
      lower(function) IN ('mpi_' || operation, 'mpi_' || operation || '_c') AS is_blocking, min(communicator)
    FROM calls LEFT JOIN communicators ON communicator = id
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, is_blocking)";
  for (const Row& row : database.prepare(query).rows()) {
    profile.calls.push_back({{row[0], row[1], whole(row[2]), row[3] == "1"},
                             row[4],
                             row[5],
                             row[6],
                             row[7],
                             row[8],
                             real(row[9]),
                             real(row[10]),
                             real(row[11]),
                             real(row[12]),
                             real(row[13]),
                             row[14] == "1",
                             whole(row[15])});
  }
}

void read_unfinished(Database& database, Profile& profile) {
  constexpr const char* query =
      "SELECT unfinished_call, rank FROM ranks WHERE unfinished_call != '' ORDER BY 1, 2";
  for (const Row& row : database.prepare(query).rows()) {
    if (profile.unfinished.empty() || profile.unfinished.back().call != row[0])
      profile.unfinished.push_back({row[0]});
    profile.unfinished.back().ranks.push_back(whole(row[1]));
  }
}

// From three columns: the kind, the id and the port.
Peer end_at(const manager::Network& network, const Row& row, std::size_t first) {
  const bool is_host = row[first] == "host";
  const Peer end{is_host ? Peer::Kind::host : Peer::Kind::switch_port, whole(row[first + 1]),
                 static_cast<manager::Port>(whole(row[first + 2]))};
  check(is_host ? end.id < network.hosts.size()
                : end.id < network.switches.size() && end.port < network.switches[end.id].peers.size());
  return end;
}

void read_network(Database& database, Profile& profile) {
  manager::Network& network = profile.wiring;
  for (const Row& row : database.prepare("SELECT name, ports FROM switches ORDER BY id").rows()) {
    check(whole(row[1]) <= most_ports);
    network.switches.push_back({row[0], std::vector<Peer>(whole(row[1]))});
  }
  for (const Row& row : database.prepare("SELECT 'switch', switch, port FROM hosts ORDER BY id").rows()) {
    const Peer end = end_at(network, row, 0);
    network.hosts.push_back({end.id, end.port});
  }
  for (const Row& row : database.prepare("SELECT host FROM ranks ORDER BY rank").rows()) {
    check(whole(row[0]) < network.hosts.size());
    network.placement.push_back(whole(row[0]));
  }
  constexpr const char* links = R"(SELECT from_kind, from_id, from_port, to_kind, to_id, to_port, use,
    mean_queue_bytes, peak_queue_bytes FROM links)";
  for (const Row& row : database.prepare(links).rows()) {
    const Link link{end_at(network, row, 0), end_at(network, row, 3), real(row[6]), real(row[7]),
                    real(row[8])};
    if (link.from.kind != Peer::Kind::host) network.switches[link.from.id].peers[link.from.port] = link.to;
    profile.links.push_back(link);
  }
}

void read_trees(Database& database, Profile& profile) {
  profile.tree_count = whole(database.prepare("SELECT count(*) FROM trees").rows().at(0)[0]);
  constexpr const char* chosen = R"(SELECT id, size, installed, members FROM trees
    ORDER BY row_number() OVER (PARTITION BY size ORDER BY id), size DESC LIMIT ?)";
  Database::Statement edges = database.prepare(
      "SELECT parent_kind, parent_id, parent_port, child_kind, child_id, child_port FROM tree_edges WHERE "
      "tree = ?");
  for (const Row& row : database.prepare(chosen).rows({most_trees})) {
    Tree& tree = profile.trees.emplace_back(Tree{whole(row[1]), whole(row[2]), row[3]});
    for (const Row& edge : edges.rows({whole(row[0])}))
      tree.edges.push_back({end_at(profile.wiring, edge, 0), end_at(profile.wiring, edge, 3)});
  }
}

}  // namespace

std::string Family::label() const {
  if (size == 0) return "no communicator";
  const std::string called = !name.empty() ? name : made_by.empty() ? "unnamed" : "from " + made_by;
  return fmt::format("{} ({} rank{})", called, size, size == 1 ? "" : "s");
}

std::vector<unsigned> Profile::members_of(unsigned communicator) const {
  Database database(file, Database::Access::read);
  std::vector<unsigned> members;
  constexpr const char* query =
      "SELECT rank FROM members WHERE communicator = ? AND rank BETWEEN 0 AND ? ORDER BY local_rank";
  for (const Row& row : database.prepare(query).rows({communicator, wiring.placement.size() - 1}))
    members.push_back(whole(row[0]));
  return members;
}

Profile read_profile(const std::filesystem::path& file) {
  Database database(file, Database::Access::read);
  const std::string format = database.prepare("PRAGMA user_version").rows().at(0)[0];
  if (format != "1") throw std::runtime_error("it has format " + format + ", and this Weir reads format 1");
  constexpr const char* query =
      "SELECT free_collectives_seconds, ranks, (SELECT avg(compute_seconds) FROM ranks) FROM run";
  const std::vector<Row> run = database.prepare(query).rows();
  check(run.size() == 1 && whole(run[0][1]) > 0);

  Profile profile{file, std::nullopt, real(run[0][1]), real(run[0][2])};
  if (!run[0][0].empty()) profile.free_seconds = real(run[0][0]);
  read_calls(database, profile);
  read_unfinished(database, profile);
  read_network(database, profile);
  check(profile.wiring.placement.size() == whole(run[0][1]));
  read_trees(database, profile);
  return profile;
}

}  // namespace weir::report
