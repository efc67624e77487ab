#include "mpich-netmod/netmod/network.hpp"

#include <fmt/core.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "mpich-netmod/netmod/mpich.hpp"

namespace weir::netmod {
namespace {

using Info = std::unique_ptr<fi_info, decltype(&fi_freeinfo)>;

Info find_provider() {
  const Info hints(fi_allocinfo(), fi_freeinfo);
  if (!hints) throw std::bad_alloc();
  hints->caps = FI_MSG | FI_TAGGED | FI_COLLECTIVE | FI_SOURCE | FI_DIRECTED_RECV;
  hints->ep_attr->type = FI_EP_RDM;
  hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
  hints->domain_attr->av_type = FI_AV_TABLE;
  hints->fabric_attr->prov_name = strdup("weir");

  fi_info* found = nullptr;
  if (fi_getinfo(FI_VERSION(1, 17), nullptr, nullptr, 0, hints.get(), &found) != 0) {
    fail(
        MPI_ERR_OTHER,
        "libfabric has no provider `weir` here: start the program with `weir run`, and leave FI_PROVIDER and "
        "FI_PROVIDER_PATH as that sets them");
  }
  return {found, fi_freeinfo};
}

}  // namespace

void check_fabric(ssize_t result, const char* call) {
  if (result < 0) fail(MPI_ERR_OTHER, fmt::format("{}: {}", call, fi_strerror(static_cast<int>(-result))));
}

Network::Network(int ranks) {
  const Info info = find_provider();
  inject_size_ = info->tx_attr->inject_size;
  fi_av_attr table{.type = FI_AV_TABLE, .count = static_cast<std::size_t>(ranks)};
  fi_cq_attr queue{.format = FI_CQ_FORMAT_DATA, .wait_obj = FI_WAIT_UNSPEC};
  fi_eq_attr joins{.wait_obj = FI_WAIT_UNSPEC};

  fabric_ = open_object<fid_fabric>("fi_fabric",
                                    [&](auto out) { return fi_fabric(info->fabric_attr, out, nullptr); });
  domain_ = open_object<fid_domain>(
      "fi_domain", [&](auto out) { return fi_domain(fabric_.get(), info.get(), out, nullptr); });
  addresses_ =
      open_object<fid_av>("fi_av_open", [&](auto out) { return fi_av_open(domain(), &table, out, nullptr); });
  completions_ =
      open_object<fid_cq>("fi_cq_open", [&](auto out) { return fi_cq_open(domain(), &queue, out, nullptr); });
  events_ = open_object<fid_eq>("fi_eq_open",
                                [&](auto out) { return fi_eq_open(fabric_.get(), &joins, out, nullptr); });
  endpoint_ = open_object<fid_ep>("fi_endpoint (was the program started by `weir run`?)",
                                  [&](auto out) { return fi_endpoint(domain(), info.get(), out, nullptr); });

  check_fabric(fi_ep_bind(endpoint(), &addresses_->fid, 0), "fi_ep_bind");
  check_fabric(fi_ep_bind(endpoint(), &completions_->fid, FI_TRANSMIT | FI_RECV), "fi_ep_bind");
  check_fabric(fi_ep_bind(endpoint(), &events_->fid, 0), "fi_ep_bind");
  check_fabric(fi_enable(endpoint()), "fi_enable");
  check_fabric(
      fi_open_ops(&endpoint_->fid, FI_WEIR_UNEVEN_OPS, 0, reinterpret_cast<void**>(&uneven_), nullptr),
      "fi_open_ops");

  // An endpoint's name is its rank.
  std::vector<std::uint32_t> names(ranks);
  std::iota(names.begin(), names.end(), 0);
  const int inserted = fi_av_insert(addresses(), names.data(), names.size(), nullptr, 0, nullptr);
  check_fabric(inserted == ranks ? 0 : -FI_EADDRNOTAVAIL, "fi_av_insert");
}

bool Network::complete_one(bool sleep) {
  fi_cq_data_entry entry{};
  fi_addr_t source = 0;
  const ssize_t result = sleep ? fi_cq_sreadfrom(completions_.get(), &entry, 1, &source, nullptr, -1)
                               : fi_cq_readfrom(completions_.get(), &entry, 1, &source);
  if (result == -FI_EAGAIN) return false;
  if (result == -FI_EAVAIL) {
    fi_cq_err_entry failed{};
    check_fabric(fi_cq_readerr(completions_.get(), &failed, 0), "fi_cq_readerr");
    static_cast<Listener*>(failed.op_context)->completed({.error = failed.err});
    return true;
  }
  check_fabric(result, "fi_cq_read");
  static_cast<Listener*>(entry.op_context)
      ->completed({.bytes = entry.len, .data = entry.data, .source = static_cast<int>(source)});
  return true;
}

}  // namespace weir::netmod
