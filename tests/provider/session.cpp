#include "tests/provider/session.hpp"

#include <cstring>
#include <optional>
#include <stdexcept>

namespace weir::test {
namespace {

template <class Object, class Open>
void open(Owned<Object>& owner, const char* call, Open open_into) {
  Object* object = nullptr;
  must(open_into(&object), call);
  owner.reset(object);
}

std::optional<Outcome> take(fid_cq* queue, bool sleeps) {
  Outcome outcome{};
  fi_cq_tagged_entry* const entry = &outcome;
  const ssize_t result = sleeps ? fi_cq_sreadfrom(queue, entry, 1, &outcome.source, nullptr, -1)
                                : fi_cq_readfrom(queue, entry, 1, &outcome.source);
  if (result == -FI_EAGAIN) return std::nullopt;
  if (result != -FI_EAVAIL) {
    must(result, "fi_cq_read");
    return outcome;
  }
  fi_cq_err_entry bad{};
  must(fi_cq_readerr(queue, &bad, 0), "fi_cq_readerr");
  return Outcome{
      {bad.op_context, bad.flags, bad.len, bad.buf, bad.data, bad.tag}, FI_ADDR_NOTAVAIL, bad.err, bad.olen};
}

}  // namespace

void must(ssize_t result, const char* call) {
  if (result < 0) throw std::runtime_error(std::string(call) + ": " + fi_strerror(static_cast<int>(-result)));
}

Info weir_hints() {
  Info hints(fi_allocinfo(), fi_freeinfo);
  hints->fabric_attr->prov_name = strdup("weir");
  return hints;
}

Info find_info(const Info& hints) {
  fi_info* found = nullptr;
  const int result = fi_getinfo(FI_VERSION(1, 17), nullptr, nullptr, 0, hints.get(), &found);
  if (result != -FI_ENODATA) must(result, "fi_getinfo");
  return {found, fi_freeinfo};
}

Session::Session(std::uint32_t job_size, const SessionOptions& options)
    : info(weir_hints()), ranks(job_size), addresses(job_size) {
  info->caps = options.caps;
  info->domain_attr->mr_mode = options.region_mode;
  info = find_info(info);
  must(info ? 0 : -FI_ENODATA, "fi_getinfo");

  fi_av_attr vector_attributes{.type = FI_AV_TABLE};
  fi_cq_attr queue_attributes{.format = options.format, .wait_obj = FI_WAIT_UNSPEC};
  fi_eq_attr event_attributes{.wait_obj = FI_WAIT_UNSPEC};
  open(fabric, "fi_fabric", [&](auto** out) { return fi_fabric(info->fabric_attr, out, nullptr); });
  open(domain, "fi_domain", [&](auto** out) { return fi_domain(fabric.get(), info.get(), out, nullptr); });
  open(vector, "fi_av_open",
       [&](auto** out) { return fi_av_open(domain.get(), &vector_attributes, out, nullptr); });
  open(queue, "fi_cq_open",
       [&](auto** out) { return fi_cq_open(domain.get(), &queue_attributes, out, nullptr); });
  open(events, "fi_eq_open",
       [&](auto** out) { return fi_eq_open(fabric.get(), &event_attributes, out, nullptr); });
  open(endpoint, "fi_endpoint",
       [&](auto** out) { return fi_endpoint(domain.get(), info.get(), out, nullptr); });
  ep = endpoint.get();
  must(fi_ep_bind(ep, &vector->fid, 0), "fi_ep_bind");
  must(fi_ep_bind(ep, &queue->fid, options.bind_flags), "fi_ep_bind");
  must(fi_ep_bind(ep, &events->fid, 0), "fi_ep_bind");
  for (const std::uint64_t flags : options.counted) {
    fi_cntr_attr attributes{.wait_obj = FI_WAIT_UNSPEC};
    open(counters.emplace_back(), "fi_cntr_open",
         [&](auto** out) { return fi_cntr_open(domain.get(), &attributes, out, nullptr); });
    must(fi_ep_bind(ep, &counters.back()->fid, flags), "fi_ep_bind");
  }
  must(fi_enable(ep), "fi_enable");

  std::size_t length = sizeof rank;
  must(fi_getname(&ep->fid, &rank, &length), "fi_getname");
  for (std::uint32_t i = 0; i < ranks; ++i) {
    const std::uint32_t name = options.reversed ? ranks - 1 - i : i;
    must(fi_av_insert(vector.get(), &name, 1, &addresses[name], 0, nullptr) - 1, "fi_av_insert");
  }
}

Outcome Session::next() {
  // Under `weir run`, a rank that waits for nothing is ended with a report.
  for (;; ++empty_reads) {
    if (const auto outcome = take(queue.get(), !polls)) return *outcome;
  }
}

std::vector<Outcome> Session::drain() {
  std::vector<Outcome> outcomes;
  while (const auto outcome = take(queue.get(), false)) outcomes.push_back(*outcome);
  return outcomes;
}

Owned<fid_av_set> Session::make_set(const std::vector<std::uint32_t>& members, std::string key) {
  fi_av_set_attr attributes{.start_addr = FI_ADDR_NOTAVAIL,
                            .end_addr = FI_ADDR_NOTAVAIL,
                            .comm_key_size = key.size(),
                            .comm_key = reinterpret_cast<std::uint8_t*>(key.data())};
  Owned<fid_av_set> set;
  open(set, "fi_av_set", [&](auto** out) { return fi_av_set(vector.get(), &attributes, out, nullptr); });
  for (const std::uint32_t member : members)
    must(fi_av_set_insert(set.get(), addresses[member]), "fi_av_set_insert");
  return set;
}

Owned<fid_mc> Session::join(const std::vector<std::uint32_t>& members, const std::string& key) {
  const auto set = make_set(members, key);
  Owned<fid_mc> group;
  open(group, "fi_join_collective",
       [&](auto** out) { return fi_join_collective(ep, FI_ADDR_NOTAVAIL, set.get(), 0, out, this); });

  std::uint32_t kind = 0;
  fi_eq_entry event{};
  must(fi_eq_sread(events.get(), &kind, &event, sizeof event, -1, 0), "fi_eq_sread");
  must(kind == FI_JOIN_COMPLETE && event.fid == &group->fid && event.context == this ? 0 : -FI_EOTHER,
       "the join's event");
  return group;
}

Owned<fid_mr> Session::expose(std::vector<std::uint8_t>& memory, std::uint64_t access, std::uint64_t key) {
  Owned<fid_mr> region;
  open(region, "fi_mr_reg", [&](auto** out) {
    return fi_mr_reg(domain.get(), memory.data(), memory.size(), access, 0, key, 0, out, nullptr);
  });
  return region;
}

std::vector<std::uint8_t> pattern(std::size_t length, std::uint32_t seed) {
  std::vector<std::uint8_t> bytes(length);
  for (std::uint8_t& byte : bytes) {
    seed = seed * 1664525 + 1013904223;
    byte = static_cast<std::uint8_t>(seed >> 24);
  }
  return bytes;
}

}  // namespace weir::test
