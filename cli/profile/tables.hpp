// Writes profile.sqlite. docs/profile.md describes its tables.
#pragma once

#include "cli/profile/analysis.hpp"
#include "cli/profile/database.hpp"
#include "cli/profile/overview.hpp"
#include "rtl-sim/fabric/fabric.hpp"

namespace weir::profile {

class Tables {
 public:
  Tables(const std::filesystem::path& file, const Labels& labels);

  // One that was never used is left out.
  void add_communicator(const Communicator& communicator);

  void add_rank(Rank rank, manager::HostId host, const RankFigures& figures, const abi::Account& account);
  void add_run(Rank ranks, Picoseconds simulated, std::optional<Picoseconds> if_collectives_free);
  void add_network(const manager::Network& network, const sim::FabricCounters& counters, Picoseconds cycle,
                   Picoseconds simulated);

  // Over all ranks, by the kind of operation.
  [[nodiscard]] const std::map<std::string, Split>& sums() const { return sums_; }

  void keep();

 private:
  void add_ledger(const Value& communicator, Rank rank, const Ledger& ledger);
  std::int64_t number_of(const Row& row);

  PartialFile file_;
  Database database_;
  const Labels& labels_;
  Database::Statement add_communicator_, add_member_, add_operation_, add_totals_, add_rank_;
  std::map<std::pair<std::uint16_t, std::uint16_t>, std::int64_t> operations_;  // by function and label
  std::map<std::string, Split> sums_;
};

}  // namespace weir::profile
