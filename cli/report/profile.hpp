// A run's profile, summed as far as a page needs it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::report {

// Communicators of one name, size and origin, such as all the rows of a grid. Size 0 is calls that have none.
struct Family {
  std::string name, made_by;
  unsigned size = 0;
  bool is_inter = false;

  [[nodiscard]] std::string label() const;
  bool operator==(const Family&) const = default;
};

// Calls that are alike. All figures are sums over the ranks.
struct Calls {
  Family family;
  std::string kind, operation, path, algorithm, reason;  // the operation of kind `other` is its function
  double size_up_to, operations, bytes, waiting, transfer;
  bool is_blocking;
  unsigned communicator;  // the family's first that has such calls

  [[nodiscard]] bool is_collective() const { return kind == "collective"; }
};

// One direction.
struct Link {
  manager::Peer from, to;
  double use, mean_queue_bytes, peak_queue_bytes;
};

struct Tree {
  unsigned size, installed;
  std::string members;
  std::vector<Link> edges;  // from parent to child
};

struct Unfinished {
  std::string call;
  std::vector<Rank> ranks;
};

struct Profile {
  std::filesystem::path file;
  std::optional<double> free_seconds;
  double ranks = 1, compute_seconds = 0;  // of the average rank
  std::vector<Calls> calls;
  std::vector<Unfinished> unfinished;

  manager::Network wiring;  // no routes
  std::vector<Link> links;
  std::vector<Tree> trees;  // a few: one of each size before a second of any
  unsigned tree_count = 0;

  // As ranks of the run.
  [[nodiscard]] std::vector<unsigned> members_of(unsigned communicator) const;
};

// Throws if the file is damaged, or of a later format.
Profile read_profile(const std::filesystem::path& file);

}  // namespace weir::report
