// Times Weir's reduction kernels beside MPI_Reduce_local of other MPI libraries, in one process and on the
// same buffers.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <random>
#include <stdexcept>

#include "bench/kernels/peer.hpp"
#include "bench/kernels/report.hpp"
#include "host-lib/kernels/reduce.hpp"
#include "host-lib/kernels/targets.hpp"

namespace weir::bench {
namespace {

// From one flit to a packet, which stay in the first-level cache, and one size for the second level.
constexpr std::array<std::size_t, 4> sizes{64, 512, 4096, 131072};

using Buffer = std::array<std::byte, sizes.back()>;
alignas(4096) Buffer in, in_out, expected;

struct Operation {
  std::string name() const { return fmt::format("{}/{}", hw::name(op), hw::name(type)); }
  int count(std::size_t bytes) const { return static_cast<int>(bytes / hw::element_bytes(op, type)); }

  hw::Operator op;
  hw::ElementType type;
};

// Fills a buffer with small whole numbers from `next`, as values and as indices.
template <class Next>
void fill(Buffer& buffer, Operation operation, std::size_t bytes, Next next) {
  const std::size_t size = hw::size_of(operation.type);
  for (std::size_t at = 0; at < bytes; at += size) {
    std::uint64_t bits = next();
    const bool is_index = hw::is_located(operation.op) && at / size % 2 == 1;
    if (hw::is_float(operation.type) && !is_index) {
      const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(bits));
      // As a float16 this is another number, but as ordinary.
      bits = size == 8 ? std::bit_cast<std::uint64_t>(static_cast<double>(bits)) : single >> (32 - 8 * size);
    }
    std::memcpy(&buffer[at], &bits, size);
  }
}

// On numbers from 0 to 7 nothing overflows or rounds, so every library must give the same bytes.
void check(const Peer& peer, const PeerReduction& reduction, Operation operation, std::size_t bytes) {
  std::minstd_rand random(1);
  for (Buffer* buffer : {&in, &in_out}) fill(*buffer, operation, bytes, [&] { return random() % 8; });
  host::reduce(operation.op, operation.type, in.data(), in_out.data(), expected.data(), bytes);
  if (reduction(in.data(), in_out.data(), operation.count(bytes)) != 0 ||
      std::memcmp(in_out.data(), expected.data(), bytes) != 0) {
    throw std::runtime_error(
        fmt::format("{} and Weir disagree on {} of {} bytes", peer.name(), operation.name(), bytes));
  }
}

// All operands start as ones: a peer's branches are then easy to predict, and no float becomes subnormal.
template <class Call>
void measure(const std::string& name, Operation operation, std::size_t bytes, Call call) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    for (Buffer* buffer : {&in, &in_out}) fill(*buffer, operation, bytes, [] { return 1; });
    while (state.KeepRunningBatch(16)) {
      for (int i = 0; i < 16; ++i) call();
    }
  });
}

void add_row(Report& report, const std::deque<Peer>& peers, Operation operation, std::size_t bytes) {
  measure(report.add(bytes, operation.name(), 0), operation, bytes, [=] {
    host::reduce(operation.op, operation.type, in.data(), in_out.data(), in_out.data(), bytes);
  });
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    const std::optional<PeerReduction> found = peers[peer].find(operation.op, operation.type);
    if (!found) continue;
    check(peers[peer], *found, operation, bytes);
    measure(
        report.add(bytes, operation.name(), peer + 1), operation, bytes,
        [reduction = *found, count = operation.count(bytes)] { reduction(in.data(), in_out.data(), count); });
  }
}

void compare(const std::vector<std::string>& paths) {
  std::deque<Peer> peers;
  std::vector<std::string> libraries{"Weir"};
  for (const std::string& path : paths) {
    if (path.starts_with('-')) throw std::invalid_argument("unknown option '" + path + "'; try --help");
    libraries.push_back(peers.emplace_back(path).name());
    if (std::ranges::count(libraries, libraries.back()) > 1) {
      throw std::invalid_argument(libraries.back() + " is given twice");
    }
  }

  Report report(libraries);
  for (const std::size_t bytes : sizes) {
    for (std::size_t op = 0; op < hw::operator_names.size(); ++op) {
      for (std::size_t type = 0; type < hw::element_type_names.size(); ++type) {
        const Operation operation{static_cast<hw::Operator>(op), static_cast<hw::ElementType>(type)};
        if (hw::is_defined(operation.op, operation.type)) add_row(report, peers, operation, bytes);
      }
    }
  }
  fmt::print("# Weir's kernels use {}\n", host::supported_targets().front().name);
  if (benchmark::RunSpecifiedBenchmarks(&report) == 0) throw std::invalid_argument("nothing was measured");
}

void print_usage() {
  fmt::print(
      "usage: weir-kernel-bench [OPTION...] [MPI_LIBRARY...]\n"
      "  MPI_LIBRARY                   MPICH's or Open MPI's shared library, such as libmpich.so.12 or "
      "libmpi.so.40\n"
      "  --benchmark_filter=REGEX      matches OPERATOR/TYPE/BYTES/LIBRARY\n"
      "  --benchmark_min_time=SECONDS  of one sample (0.001)\n"
      "  --benchmark_repetitions=N     samples of each figure (5)\n");
}

}  // namespace
}  // namespace weir::bench

int main(int argc, char** argv) {
  // Many short samples in shuffled order, so that a change in the machine's load falls on all libraries
  // alike.
  std::array<std::string, 3> defaults{"--benchmark_min_time=0.001", "--benchmark_repetitions=5",
                                      "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& option : defaults) arguments.push_back(option.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data(), weir::bench::print_usage);
  try {
    weir::bench::compare({arguments.begin() + 1, arguments.begin() + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-kernel-bench: {}\n", error.what());
    return 1;
  }
}
