#include "bench/agreement.hpp"

#include <algorithm>

namespace weir::bench {

// Up and down a wide tree: each level costs the simulator a round of waking ranks.
Findings agree(Findings own, MPI_Comm communicator) {
  constexpr int radix = 8;
  int self = 0, members = 0;
  MPI_Comm_rank(communicator, &self);
  MPI_Comm_size(communicator, &members);
  const int first_child = radix * self + 1, end = std::min(first_child + radix, members);
  const int parent = (self - 1) / radix;

  std::vector<std::int64_t> words = std::move(own.largest);
  words.push_back(static_cast<std::int64_t>(own.parity));
  const int count = static_cast<int>(words.size());
  std::vector<std::int64_t> below(count);
  for (int child = first_child; child < end; ++child) {
    MPI_Recv(below.data(), count, MPI_INT64_T, child, 0, communicator, MPI_STATUS_IGNORE);
    std::transform(words.begin(), words.end() - 1, below.begin(), words.begin(), std::ranges::max);
    words.back() ^= below.back();
  }
  if (self != 0) {
    MPI_Send(words.data(), count, MPI_INT64_T, parent, 0, communicator);
    MPI_Recv(words.data(), count, MPI_INT64_T, parent, 0, communicator, MPI_STATUS_IGNORE);
  }
  for (int child = first_child; child < end; ++child) {
    MPI_Send(words.data(), count, MPI_INT64_T, child, 0, communicator);
  }
  return {{words.begin(), words.end() - 1}, static_cast<std::uint64_t>(words.back())};
}

}  // namespace weir::bench
