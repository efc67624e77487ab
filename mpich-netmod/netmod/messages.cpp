#include "mpich-netmod/netmod/messages.hpp"

#include <rdma/fi_tagged.h>

#include <bit>
#include <cstring>

#include "mpich-netmod/netmod/packed.hpp"

namespace weir::netmod {
namespace {

// Messages that find no inbox wait in the provider, at no cost, so a few are enough.
constexpr int inbox_count = 4;

// Not one of MPICH's handlers. The envelope's id is the round.
constexpr std::uint8_t farewell = 255;

std::vector<std::byte> joined(std::span<const std::byte> header, std::span<const std::byte> rest) {
  std::vector<std::byte> bytes;
  bytes.reserve(header.size() + rest.size());
  bytes.insert(bytes.end(), header.begin(), header.end());
  bytes.insert(bytes.end(), rest.begin(), rest.end());
  return bytes;
}

}  // namespace

class Messages::Inbox final : public Listener {
 public:
  explicit Inbox(Messages& owner)
      : owner_(owner), bytes_(std::make_unique_for_overwrite<std::byte[]>(owner.network_.inject_size())) {
    post();
  }

  void completed(const Completion& completion) override {
    check_fabric(-completion.error, "receiving a message");
    const int error = error_of([&] {
      owner_.dispatch(completion.source, std::bit_cast<Envelope>(completion.data),
                      {bytes_.get(), completion.bytes});
    });
    post();
    check(error);
  }

 private:
  void post() {
    const Network& network = owner_.network_;
    check_fabric(
        fi_recv(network.endpoint(), bytes_.get(), network.inject_size(), nullptr, FI_ADDR_UNSPEC, context()),
        "fi_recv");
  }

  Messages& owner_;
  std::unique_ptr<std::byte[]> bytes_;
};

// This and LongReceive belong to the network until they complete.
class Messages::LongSend final : public Listener {
 public:
  LongSend(Messages& owner, Packed data, int handler, Request* request)
      : owner_(owner), data_(std::move(data)), handler_(handler), request_(request) {
    ++owner_.transfers_;
  }
  ~LongSend() override { --owner_.transfers_; }

  [[nodiscard]] const Packed& data() const { return data_; }

  void completed(const Completion& completion) override {
    const std::unique_ptr<LongSend> self(this);
    check_fabric(-completion.error, "sending a long message");
    check(mpich->sent(handler_, request_));
  }

 private:
  Messages& owner_;
  Packed data_;
  int handler_;
  Request* request_;
};

class Messages::LongReceive final : public Listener {
 public:
  LongReceive(Messages& owner, Request* request) : owner_(owner), request_(request) { ++owner_.transfers_; }
  ~LongReceive() override { --owner_.transfers_; }

  void completed(const Completion& completion) override {
    const std::unique_ptr<LongReceive> self(this);
    // MPICH has seen a truncation coming, and reports it.
    if (completion.error != FI_ETRUNC) check_fabric(-completion.error, "receiving a long message");
    check(mpich->fetched(request_));
  }

 private:
  Messages& owner_;
  Request* request_;
};

Messages::Messages(Network& network) : network_(network) {
  for (int i = 0; i < inbox_count; ++i) inboxes_.push_back(std::make_unique<Inbox>(*this));
}

Messages::~Messages() = default;

void Messages::send(int peer, int handler, std::span<const std::byte> header, const Layout& data,
                    Request* request) {
  if (header.size() > longest_header()) fail(MPI_ERR_INTERN, "an active message's header is too long");
  Packed packed(data);
  packed.pack();
  Envelope envelope{static_cast<std::uint8_t>(handler), false, static_cast<std::uint16_t>(header.size()), 0};
  if (header.size() + packed.size() <= network_.inject_size()) {
    return submit({peer, envelope, joined(header, {packed.data(), packed.size()}), request, nullptr});
  }

  // The data is offered first, so that the receiver can fetch it the moment that it has read the header.
  const std::uint64_t length = packed.size();
  envelope.is_long = true;
  envelope.id = ++last_id_;
  submit({peer, envelope, {}, nullptr, new LongSend(*this, std::move(packed), handler, request)});
  submit({peer, envelope, joined(header, std::as_bytes(std::span(&length, 1))), nullptr, nullptr});
}

void Messages::fetch(const weir_offer& offer, void* buffer, std::size_t bytes, Request* request) {
  auto receive = std::make_unique<LongReceive>(*this, request);
  check_fabric(
      fi_trecv(network_.endpoint(), buffer, bytes, nullptr, offer.peer, offer.id, 0, receive->context()),
      "fi_trecv");
  std::ignore = receive.release();
}

void Messages::submit(Post post) {
  if (backlog_.empty() && try_post(post)) return posted(post);
  backlog_.push_back(std::move(post));
}

bool Messages::retry() {
  bool any = false;
  while (!backlog_.empty() && try_post(backlog_.front())) {
    const Post post = std::move(backlog_.front());
    backlog_.pop_front();
    posted(post);  // which may send more
    any = true;
  }
  return any;
}

bool Messages::try_post(const Post& post) {
  const ssize_t result =
      post.data != nullptr ? fi_tsend(network_.endpoint(), post.data->data().data(), post.data->data().size(),
                                      nullptr, post.peer, post.envelope.id, post.data->context())
                           : fi_injectdata(network_.endpoint(), post.bytes.data(), post.bytes.size(),
                                           std::bit_cast<std::uint64_t>(post.envelope), post.peer);
  if (result == -FI_EAGAIN) return false;
  check_fabric(result, "sending a message");
  return true;
}

void Messages::posted(const Post& post) {
  if (post.request != nullptr) check(mpich->sent(post.envelope.handler, post.request));
}

void Messages::dispatch(int peer, const Envelope& envelope, std::span<std::byte> bytes) {
  const std::span<std::byte> rest = bytes.subspan(envelope.header_bytes);
  if (envelope.handler == farewell) {
    farewells_ |= 1U << envelope.id;
  } else if (envelope.is_long) {
    std::uint64_t length = 0;
    std::memcpy(&length, rest.data(), sizeof length);
    check(mpich->announced(envelope.handler, bytes.data(), {peer, envelope.id, length}));
  } else {
    check(mpich->arrived(envelope.handler, bytes.data(), rest.data(), rest.size()));
  }
}

void Messages::drain() {
  while (transfers_ > 0 || !backlog_.empty()) check(mpich->wait());
}

// A dissemination barrier of our own: MPICH's communicators are gone by now.
void Messages::finish(int rank, int ranks) {
  drain();
  for (std::uint32_t round = 0; (1 << round) < ranks; ++round) {
    submit({(rank + (1 << round)) % ranks, {farewell, false, 0, round}, {}, nullptr, nullptr});
    while ((farewells_ & (1U << round)) == 0) check(mpich->wait());
  }
  drain();
}

}  // namespace weir::netmod
