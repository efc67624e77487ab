#include "cli/profile/tables.hpp"

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/ranges.hpp"

namespace weir::profile {
namespace {

constexpr unsigned profile_format = 1;

// The file takes its name only when it is whole, so it needs no journal.
constexpr const char* schema = R"(
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE run (format INTEGER, ranks INTEGER, simulated_seconds REAL, free_collectives_seconds REAL);
CREATE TABLE ranks (rank INTEGER PRIMARY KEY, host INTEGER, seconds REAL, compute_seconds REAL,
  noise_seconds REAL, free_collectives_seconds REAL, unfinished_call TEXT);
CREATE TABLE communicators (id INTEGER PRIMARY KEY, name TEXT, size INTEGER, is_inter INTEGER, members TEXT,
  made_by TEXT, made_at_seconds REAL);
CREATE TABLE members (communicator INTEGER, side INTEGER, local_rank INTEGER, rank INTEGER);
CREATE TABLE operations (id INTEGER PRIMARY KEY, kind TEXT, operation TEXT, function TEXT, path TEXT,
  algorithm TEXT, reason TEXT);
CREATE TABLE totals (communicator INTEGER, rank INTEGER, operation_id INTEGER, size_up_to INTEGER,
  calls INTEGER, operations INTEGER, bytes INTEGER, waiting_seconds REAL, transfer_seconds REAL);
CREATE VIEW calls AS
  SELECT communicator, rank, kind, operation, function, path, algorithm, reason, size_up_to, calls, operations,
    bytes, waiting_seconds + transfer_seconds AS seconds, waiting_seconds, transfer_seconds
  FROM totals JOIN operations ON operation_id = id;
CREATE TABLE switches (id INTEGER PRIMARY KEY, name TEXT, ports INTEGER);
CREATE TABLE hosts (id INTEGER PRIMARY KEY, switch INTEGER, port INTEGER);
CREATE TABLE links (from_kind TEXT, from_id INTEGER, from_port INTEGER, to_kind TEXT, to_id INTEGER,
  to_port INTEGER, packets INTEGER, flits INTEGER, control_flits INTEGER, use REAL, mean_queue_bytes REAL,
  peak_queue_bytes INTEGER);
CREATE TABLE trees (id INTEGER PRIMARY KEY, size INTEGER, members TEXT, installed INTEGER);
CREATE TABLE tree_edges (tree INTEGER, parent_kind TEXT, parent_id INTEGER, parent_port INTEGER,
  child_kind TEXT, child_id INTEGER, child_port INTEGER);
)";

Database create(const std::filesystem::path& file) {
  Database database(file, Database::Access::write);
  database.execute(schema);
  return database;
}

std::uint64_t size_up_to(const Row& row) {
  return row.size_class == 0 ? 0 : 1ULL << std::min(row.size_class - 1, 62);
}

}  // namespace

Tables::Tables(const std::filesystem::path& file, const Labels& labels)
    : file_(file),
      database_(create(file_.path())),
      labels_(labels),
      add_communicator_(database_.inserter("communicators")),
      add_member_(database_.inserter("members")),
      add_operation_(database_.inserter("operations")),
      add_totals_(database_.inserter("totals")),
      add_rank_(database_.inserter("ranks")) {}

void Tables::add_communicator(const Communicator& communicator) {
  if (std::ranges::all_of(communicator.members, [](const Member& each) { return each.ledger.empty(); }))
    return;
  std::vector<Rank> ranks;
  for (const Member& member : communicator.members) {
    if (member.communicator == nullptr) continue;
    ranks.push_back(member.rank);
    add_member_({communicator.id, member.is_second_side, member.local_rank, member.rank});
    add_ledger(communicator.id, member.rank, member.ledger);
  }
  add_communicator_({communicator.id, communicator.name, communicator.members.size(), communicator.is_inter(),
                     as_ranges(ranks), communicator.made_by, seconds(communicator.made_at)});
}

void Tables::add_rank(Rank rank, manager::HostId host, const RankFigures& figures,
                      const abi::Account& account) {
  add_rank_({rank, host, seconds(figures.end), seconds(account.compute), seconds(account.noise),
             seconds(figures.end - figures.gain), figures.unfinished_call});
  add_ledger(std::nullopt, rank, figures.ledger);
}

void Tables::add_run(Rank ranks, Picoseconds simulated, std::optional<Picoseconds> if_collectives_free) {
  database_.inserter("run")(
      {profile_format, ranks, seconds(simulated),
       if_collectives_free ? Value(seconds(*if_collectives_free)) : Value(std::nullopt)});
}

void Tables::keep() {
  database_.execute("PRAGMA user_version = " + std::to_string(profile_format) + "; COMMIT");
  file_.keep();
}

void Tables::add_ledger(const Value& communicator, Rank rank, const Ledger& ledger) {
  for (const auto& [row, totals] : ledger) {
    add_totals_({communicator, rank, number_of(row), size_up_to(row), totals.calls, totals.operations,
                 totals.bytes, seconds(totals.waiting), seconds(totals.transfer)});
    Split& sum = sums_[labels_[row.label].kind];
    sum.waiting_seconds += seconds(totals.waiting);
    sum.transfer_seconds += seconds(totals.transfer);
  }
}

std::int64_t Tables::number_of(const Row& row) {
  const auto [place, is_new] = operations_.try_emplace({row.function, row.label}, operations_.size() + 1);
  if (is_new) {
    const Label& label = labels_[row.label];
    add_operation_({place->second, label.kind, label.operation, labels_.function_name(row.function),
                    label.path, label.algorithm, label.reason});
  }
  return place->second;
}

}  // namespace weir::profile
