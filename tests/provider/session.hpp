// An enabled endpoint of the weir provider and all that it needs, opened through libfabric's public API.
#pragma once

#include <rdma/fi_tagged.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "driver/provider/fi_ext_weir.h"

namespace weir::test {

// Throws if a libfabric call failed.
void must(ssize_t result, const char* call);

struct Closer {
  template <class Object>
  void operator()(Object* object) const {
    fi_close(&object->fid);
  }
};

template <class Object>
using Owned = std::unique_ptr<Object, Closer>;

using Info = std::unique_ptr<fi_info, decltype(&fi_freeinfo)>;

// Hints that name only the provider.
Info weir_hints();

// Null if nothing meets the hints.
Info find_info(const Info& hints);

// An entry of the completion queue, good or bad.
struct Outcome : fi_cq_tagged_entry {
  fi_addr_t source = FI_ADDR_NOTAVAIL;
  int error = 0;
  std::size_t overflow = 0;
};

struct SessionOptions {
  std::uint64_t caps = FI_MSG | FI_TAGGED | FI_COLLECTIVE | FI_DIRECTED_RECV;
  std::uint64_t bind_flags = FI_TRANSMIT | FI_RECV;
  fi_cq_format format = FI_CQ_FORMAT_TAGGED;
  bool reversed = false;  // insert the names from the last to the first, so that an address is not its rank
  int region_mode = 0;
  std::vector<std::uint64_t> counted{};  // a counter is bound with each
};

struct Session {
  explicit Session(std::uint32_t job_size, const SessionOptions& options = {});

  // Takes one entry, sleeping for it or reading in a loop.
  Outcome next();

  // All that the queue yields without waiting.
  std::vector<Outcome> drain();

  Owned<fid_av_set> make_set(const std::vector<std::uint32_t>& members, std::string key = "");
  Owned<fid_mc> join(const std::vector<std::uint32_t>& members, const std::string& key = "");
  Owned<fid_mr> expose(std::vector<std::uint8_t>& memory, std::uint64_t access, std::uint64_t key);

  Info info;
  Owned<fid_fabric> fabric;
  Owned<fid_eq> events;
  Owned<fid_domain> domain;
  Owned<fid_av> vector;
  Owned<fid_cq> queue;
  std::vector<Owned<fid_cntr>> counters;
  Owned<fid_ep> endpoint;
  fid_ep* ep = nullptr;

  std::uint32_t rank = 0, ranks;
  std::vector<fi_addr_t> addresses;  // by rank
  bool polls = false;                // next() never sleeps
  std::size_t empty_reads = 0;
};

// Bytes that depend on their position and on the seed.
std::vector<std::uint8_t> pattern(std::size_t length, std::uint32_t seed);

}  // namespace weir::test
