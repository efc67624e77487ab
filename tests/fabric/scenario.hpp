// Random groups, operations, sizes and start orders on a random network, with messages in between.
#pragma once

#include <list>

#include "tests/fabric/trial.hpp"

namespace weir::test {

class Scenario {
 public:
  Scenario(const std::string& configuration, unsigned seed);

  void play(unsigned trials);

  // Every collective gave the reference's result or was refused for all, and every message arrived in order.
  void check() const;

 private:
  struct Group {
    std::vector<Rank> members;
    std::vector<const Trial*> trials;
  };

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  Rig random_rig(const std::string& configuration, unsigned seed);
  hw::Signature random_signature(std::size_t members);
  std::uint64_t random_block(const hw::Signature& signature, std::size_t members);
  void post_in_an_order_of_its_own(Rank rank);

  std::mt19937_64 random_;
  Rig rig_;
  std::vector<Group> groups_;
  std::list<Trial> trials_;
  std::map<std::pair<Rank, Rank>, std::vector<Buffer>> sent_;
};

}  // namespace weir::test
