#include "driver/provider/info.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include "driver/nic/queue_pair.hpp"
#include "driver/provider/buffers.hpp"
#include "driver/provider/name.hpp"

namespace weir::provider {
namespace {

constexpr std::uint64_t message_caps = FI_MSG | FI_TAGGED | FI_COLLECTIVE;
constexpr std::uint64_t transfer_caps = message_caps | FI_RMA;
constexpr std::uint64_t direction_caps = FI_SEND | FI_RECV;
constexpr std::uint64_t access_caps = FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE;
constexpr std::uint64_t domain_caps = FI_LOCAL_COMM | FI_REMOTE_COMM;
constexpr std::uint64_t secondary_caps = FI_MULTI_RECV | FI_SOURCE | domain_caps;
constexpr std::uint64_t all_caps =
    transfer_caps | direction_caps | access_caps | FI_DIRECTED_RECV | FI_RMA_EVENT | secondary_caps;
constexpr std::uint64_t transmit_caps = transfer_caps | FI_SEND | FI_READ | FI_WRITE;
constexpr std::uint64_t receive_caps = all_caps & ~(FI_SEND | FI_READ | FI_WRITE | domain_caps);

// Queues and tables grow as needed; this is reported to a caller that asks for no more.
constexpr std::size_t nominal_count = 1 << 16;

bool within(std::uint64_t bits, std::uint64_t allowed) { return (bits & ~allowed) == 0; }

bool names_us(const char* name) { return name == nullptr || std::string_view(name) == provider_name; }

template <class Context>
bool fits_queue(const Context& wanted) {
  return within(wanted.caps, all_caps) && within(wanted.op_flags, ~unsupported_flags) &&
         within(wanted.msg_order, FI_ORDER_SAS) && wanted.comp_order == FI_ORDER_NONE &&
         wanted.iov_limit <= Buffers::limit;
}

bool fits(const fi_rx_attr& wanted) { return fits_queue(wanted); }

bool fits(const fi_tx_attr& wanted) {
  return fits_queue(wanted) && wanted.inject_size <= abi::max_inline_bytes && wanted.rma_iov_limit <= 1;
}

bool fits(const fi_ep_attr& wanted) {
  return (wanted.type == FI_EP_UNSPEC || wanted.type == FI_EP_RDM) && wanted.protocol == FI_PROTO_UNSPEC &&
         wanted.max_msg_size <= abi::max_length && wanted.tx_ctx_cnt <= 1 && wanted.rx_ctx_cnt <= 1 &&
         wanted.auth_key_size == 0 && wanted.max_order_raw_size == 0 && wanted.max_order_war_size == 0 &&
         wanted.max_order_waw_size == 0;
}

bool fits(const fi_domain_attr& wanted) {
  const std::size_t endpoints = std::max({wanted.ep_cnt, wanted.tx_ctx_cnt, wanted.rx_ctx_cnt});
  const bool mixes_modes =
      (wanted.mr_mode & FI_MR_BASIC) != 0 && (wanted.mr_mode & ~FI_MR_LOCAL) != FI_MR_BASIC;
  return names_us(wanted.name) &&
         (wanted.threading == FI_THREAD_UNSPEC || wanted.threading == FI_THREAD_DOMAIN) &&
         wanted.data_progress != FI_PROGRESS_AUTO && within(wanted.caps, domain_caps) &&
         wanted.cq_data_size <= sizeof(abi::Envelope::data) && endpoints <= abi::max_endpoints &&
         wanted.max_ep_tx_ctx <= 1 && wanted.max_ep_rx_ctx <= 1 && !mixes_modes && wanted.mr_iov_limit <= 1 &&
         wanted.mr_key_size <= sizeof(abi::Remote::key) && wanted.auth_key_size == 0 &&
         wanted.max_ep_stx_ctx == 0 && wanted.max_ep_srx_ctx == 0;
}

bool fits(const fi_fabric_attr& wanted) { return names_us(wanted.name); }

template <class Attributes>
bool fits(const Attributes* wanted) {
  return wanted == nullptr || fits(*wanted);
}

// A field of the hints, or `otherwise` where they leave it open.
template <class Attributes, class Field>
Field hinted(const Attributes* wanted, Field Attributes::*field, std::type_identity_t<Field> otherwise = {}) {
  return wanted != nullptr && wanted->*field != Field{} ? wanted->*field : otherwise;
}

template <class Context>
void fill_queue(Context& offer, const Context* wanted, std::uint64_t caps) {
  const std::uint64_t narrowed = hinted(wanted, &Context::caps);
  offer.caps = narrowed != 0 ? caps & granted(narrowed) : caps;
  offer.op_flags = hinted(wanted, &Context::op_flags);
  offer.msg_order = FI_ORDER_SAS;
  offer.size = std::max(hinted(wanted, &Context::size), nominal_count);
  offer.iov_limit = Buffers::limit;
}

void fill(fi_ep_attr& offer, const fi_ep_attr* wanted) {
  offer.type = FI_EP_RDM;
  offer.max_msg_size = abi::max_length;
  // Alternating bits: 64 fields of one bit, so any ignore mask is allowed.
  offer.mem_tag_format = hinted(wanted, &fi_ep_attr::mem_tag_format, 0xaaaa'aaaa'aaaa'aaaa);
  offer.tx_ctx_cnt = offer.rx_ctx_cnt = 1;
}

// The NIC needs no mode. A list of bits says what the program could cope with, and is cleared; one of these
// alone says what it wants.
int region_mode_for(const fi_domain_attr* wanted) {
  const int mode = hinted(wanted, &fi_domain_attr::mr_mode) & ~FI_MR_LOCAL;
  return mode == FI_MR_BASIC || mode == FI_MR_SCALABLE || mode == FI_MR_VIRT_ADDR ? mode : 0;
}

void fill(fi_domain_attr& offer, const fi_domain_attr* wanted) {
  offer.threading = FI_THREAD_DOMAIN;
  offer.control_progress = hinted(wanted, &fi_domain_attr::control_progress, FI_PROGRESS_MANUAL);
  offer.data_progress = FI_PROGRESS_MANUAL;
  offer.resource_mgmt = FI_RM_ENABLED;
  offer.av_type = hinted(wanted, &fi_domain_attr::av_type, FI_AV_TABLE);
  offer.caps = domain_caps;
  offer.cq_data_size = sizeof(abi::Envelope::data);
  offer.mr_key_size = sizeof(std::uint64_t);
  offer.mr_mode = region_mode_for(wanted);
  offer.mr_iov_limit = 1;
  for (const auto count : {&fi_domain_attr::cq_cnt, &fi_domain_attr::mr_cnt, &fi_domain_attr::cntr_cnt})
    offer.*count = std::max(hinted(wanted, count), nominal_count);
  offer.ep_cnt = offer.tx_ctx_cnt = offer.rx_ctx_cnt = abi::max_endpoints;
  offer.max_ep_tx_ctx = offer.max_ep_rx_ctx = 1;
}

template <class Pointee>
Pointee* allocated(Pointee* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

bool is_name(const void* bytes, std::size_t length) {
  return bytes == nullptr || (length == sizeof(Name) && exists(read_name(bytes), max_ranks));
}

void set_name(void*& bytes, std::size_t& length, Name name) {
  length = sizeof name;
  write_name(name, bytes = allocated(std::malloc(length)), &length);
}

// The node and the service stand in place of the hints' source or destination. False if that is no endpoint.
bool fill_names(fi_info& offer, const Inquiry& inquiry) {
  const driver::QueuePair* const nic = driver::QueuePair::open();
  std::optional<Name> source, destination;
  if (nic != nullptr) source = nic->rank();
  if (const void* name = hinted(inquiry.hints, &fi_info::src_addr)) source = read_name(name);
  if (const void* name = hinted(inquiry.hints, &fi_info::dest_addr)) destination = read_name(name);
  if (inquiry.node != nullptr || inquiry.service != nullptr) {
    const bool is_source = (inquiry.flags & FI_SOURCE) != 0;
    std::optional<Name>& named = is_source ? source : destination;
    named = resolve(inquiry.node, is_source && nic != nullptr ? nic->rank() : 0);
    if (!named) return false;
  }
  const Rank ranks = nic != nullptr ? nic->ranks() : max_ranks;
  if (!exists(source.value_or(0), ranks) || !exists(destination.value_or(0), ranks)) return false;
  if (nic != nullptr && rank_in(*source) != nic->rank()) return false;
  if (source) set_name(offer.src_addr, offer.src_addrlen, *source);
  if (destination) set_name(offer.dest_addr, offer.dest_addrlen, *destination);
  return true;
}

}  // namespace

// Primary capabilities are granted only on request: FI_DIRECTED_RECV changes what a receive matches.
std::uint64_t granted(std::uint64_t wanted) {
  if (wanted == 0) return all_caps;
  if ((wanted & transfer_caps) == 0) wanted |= (wanted & access_caps) != 0 ? FI_RMA : message_caps;
  if ((wanted & message_caps) != 0 && (wanted & direction_caps) == 0) wanted |= direction_caps;
  if ((wanted & FI_RMA) != 0 && (wanted & access_caps) == 0) wanted |= access_caps;
  return wanted | secondary_caps;
}

bool satisfies(const fi_info& hints) {
  return within(hints.caps, all_caps) && hints.addr_format == FI_FORMAT_UNSPEC &&
         is_name(hints.src_addr, hints.src_addrlen) && is_name(hints.dest_addr, hints.dest_addrlen) &&
         fits(hints.tx_attr) && fits(hints.rx_attr) && fits(hints.ep_attr) && fits(hints.domain_attr) &&
         fits(hints.fabric_attr);
}

fi_info* describe(const Inquiry& inquiry) {
  const fi_info* const hints = inquiry.hints;
  if (hints != nullptr && !satisfies(*hints)) return nullptr;

  // libfabric allocates, because its structs are longer in versions after the one that we are built on.
  std::unique_ptr<fi_info, decltype(&fi_freeinfo)> info(allocated(fi_allocinfo()), fi_freeinfo);
  if (!fill_names(*info, inquiry)) return nullptr;
  info->caps = granted(hinted(hints, &fi_info::caps));
  fill_queue(*info->tx_attr, hinted(hints, &fi_info::tx_attr), info->caps & transmit_caps);
  info->tx_attr->inject_size = abi::max_inline_bytes;
  info->tx_attr->rma_iov_limit = 1;
  fill_queue(*info->rx_attr, hinted(hints, &fi_info::rx_attr), info->caps & receive_caps);
  fill(*info->ep_attr, hinted(hints, &fi_info::ep_attr));
  fill(*info->domain_attr, hinted(hints, &fi_info::domain_attr));
  info->domain_attr->name = allocated(strdup(provider_name));
  info->fabric_attr->name = allocated(strdup(provider_name));
  return info.release();
}

}  // namespace weir::provider
