// A Slurm of one node, from the packages that `scripts/setup full` unpacks. It has its own folder and munge
// key, listens on loopback only, and ends with this object or this process.
#pragma once

#include <list>

#include "cli/sweep/child.hpp"
#include "tests/support/command.hpp"

namespace weir::test {

class Cluster {
 public:
  Cluster();
  ~Cluster();

  // Shell commands after which Slurm's commands are this cluster's.
  [[nodiscard]] std::string exports() const;
  [[nodiscard]] Result command(const std::string& line) const;

  // The addresses that listen on its two ports, as /proc/net has them.
  [[nodiscard]] std::vector<std::string> listeners() const;
  [[nodiscard]] std::string logs() const;

 private:
  void configure() const;
  void start(const std::string& line);

  TemporaryFolder folder_;
  std::array<int, 2> ports_;
  std::list<sweep::Child> daemons_;  // the latest first
};

}  // namespace weir::test
