#include "bench/sharp/comparison.hpp"

namespace weir::sharp {

const std::vector<Part>& parts() {
  static const Texts sized{"bcast",   "reduce",    "allreduce",     "gather",
                           "scatter", "allgather", "reduce_scatter"};
  static const Texts all = [] {
    Texts names{"barrier"};
    names.insert(names.end(), sized.begin(), sized.end());
    return names;
  }();
  static const std::vector<Part> table{
      {"16", 16, {"-m", "8:256K", "--factor", "8"}, all},
      {"skew", 16, {"-m", "8:256K", "--factor", "32", "--skew", "20us"}, all},
      {"background", 16, {"-m", "8:256K", "--factor", "32", "-i", "3"}, all, true},
      {"16-long", 16, {"-m", "4M:4M"}, sized},
      {"4-groups", 32, {"-m", "8:256K", "--factor", "32", "--communicators", "4"}, all},
      {"16-groups", 64, {"-m", "8:32K", "--factor", "64", "--communicators", "16"}, {"allreduce"}},
      {"128", 128, {"-m", "8:256K", "--factor", "8"}, all},
      {"128-long", 128, {"-m", "4M:4M"}, {"allreduce"}},
      {"1024", 1024, {"-m", "8:4K", "--factor", "512"}, {"allreduce"}},
  };
  return table;
}

}  // namespace weir::sharp
