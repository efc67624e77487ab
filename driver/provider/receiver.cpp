#include "driver/provider/receiver.hpp"

namespace weir::provider {
namespace {

// Messages start at multiples of this from the start of a buffer for many.
constexpr std::size_t message_alignment = 8;

bool has(const Receive& receive, std::uint64_t flag) { return (receive.flags & flag) != 0; }

Completion completion_of(const Receive& receive, int error = 0) {
  return {.entry = {receive.context, FI_RECV | (receive.flags & (FI_MSG | FI_TAGGED))}, .error = error};
}

}  // namespace

Receiver::Receiver(Port& port, const Bindings& bindings)
    : port_(port),
      bindings_(bindings),
      tagged_(port.pool()),
      untagged_(port.pool()),
      claimed_(port.pool()),
      fetching_(port.pool()) {}

void Receiver::post(Receive receive) {
  if (has(receive, FI_MULTI_RECV)) {
    require(!has(receive, FI_TAGGED | FI_PEEK | FI_CLAIM), FI_EBADFLAGS,
            "FI_MULTI_RECV is for plain receives");
    require(receive.into.pieces().size() == 1, FI_EINVAL, "FI_MULTI_RECV needs exactly one buffer");
  }
  if (has(receive, FI_PEEK)) return peek(receive);
  if (has(receive, FI_CLAIM)) return claim(receive);
  require(!has(receive, FI_DISCARD), FI_EBADFLAGS, "FI_DISCARD needs FI_PEEK or FI_CLAIM");

  receive.order = posted_++;
  Matcher& waiting = matcher(receive);
  while (const Message* message = waiting.oldest_message(receive.pattern)) {
    const Meeting meeting = meet(receive, message->arrival, message->bytes());
    if (meeting.message_taken) waiting.remove(*message);
    if (meeting.receive_spent) return;
  }
  waiting.add(receive);
}

void Receiver::arrive(const Arrival& arrival, Bytes bytes) {
  Matcher& waiting = matcher((arrival.envelope.flags & envelope_tagged) != 0);
  while (Receive* receive = waiting.oldest_receive(arrival)) {
    const Meeting meeting = meet(*receive, arrival, bytes);
    if (meeting.receive_spent) waiting.remove(*receive);
    if (meeting.message_taken) return;
  }
  waiting.add(arrival, bytes);
}

void Receiver::cancel(const void* context) {
  for (Matcher* waiting : {&tagged_, &untagged_}) {
    if (const Receive* receive = waiting->receive_with(context)) {
      Completion cancelled = completion_of(*receive, FI_ECANCELED);
      cancelled.entry.flags |= receive->flags & FI_MULTI_RECV;
      bindings_.receive.count(cancelled);
      retire(*receive, cancelled);
      return waiting->remove(*receive);
    }
  }
}

void Receiver::peek(const Receive& receive) {
  const bool claims = has(receive, FI_CLAIM) && !has(receive, FI_DISCARD);
  require(!claims || (receive.context != nullptr && !claimed_.contains(receive.context)), FI_EINVAL,
          "FI_CLAIM needs a context that holds no other message");

  // A peek always queues a completion, so reading the queue would never reach the NIC in a loop of peeks.
  Matcher& waiting = matcher(receive);
  const Message* message = nullptr;
  port_.poll_until([&] {
    message = waiting.oldest_message(receive.pattern);
    return message != nullptr;
  });
  if (message == nullptr) return bindings_.receive.enter(completion_of(receive, FI_ENOMSG), receive.flags);

  bindings_.receive.enter(describe(receive, message->arrival), receive.flags);
  if (claims) claimed_.emplace(receive.context, waiting.remove(*message));
  if (has(receive, FI_DISCARD)) discard(waiting.remove(*message).arrival);
}

void Receiver::claim(const Receive& receive) {
  const auto node = claimed_.extract(receive.context);
  require(!node.empty(), FI_EINVAL, "no message was claimed with this context");
  const Message& message = node.mapped();
  if (!has(receive, FI_DISCARD)) return deliver(receive, receive.into, message.arrival, message.bytes());
  discard(message.arrival);
  bindings_.receive.enter(describe(receive, message.arrival), receive.flags);
}

void Receiver::discard(const Arrival& arrival) {
  if (arrival.offer) port_.post(abi::Fetch{rank_in(arrival.source), *arrival.offer, 0, 0, Port::no_cookie});
}

Receiver::Meeting Receiver::meet(Receive& receive, const Arrival& arrival, Bytes bytes) {
  if (!has(receive, FI_MULTI_RECV)) {
    deliver(receive, receive.into, arrival, bytes);
    return {.message_taken = true, .receive_spent = true};
  }

  // A message that the rest of the buffer would truncate is left for the next one.
  const Bytes rest = receive.into.front().subspan(receive.used);
  const bool taken = arrival.length <= rest.size() || receive.used == 0;
  if (taken) {
    deliver(receive, {rest.data(), rest.size()}, arrival, bytes);
    const std::size_t padded =
        (arrival.length + message_alignment - 1) / message_alignment * message_alignment;
    receive.used += std::min(padded, rest.size());
  }
  const bool spent = !taken || receive.into.size() - receive.used < std::max<std::size_t>(receive.minimum, 1);
  if (spent) retire(receive, {{receive.context, FI_MULTI_RECV}});
  return {taken, spent};
}

void Receiver::deliver(const Receive& receive, const Buffers& into, const Arrival& arrival, Bytes bytes) {
  Completion completion = describe(receive, arrival);
  completion.entry.buf = const_cast<std::byte*>(into.front().data());
  if (arrival.length > into.size()) {
    completion.entry.len = into.size();
    completion.overflow = arrival.length - into.size();
    completion.error = FI_ETRUNC;
  }
  if (arrival.offer && completion.entry.len > 0) return fetch(receive, into, arrival, completion);
  discard(arrival);
  into.scatter(bytes);
  bindings_.receive.report(completion, receive.flags);
}

void Receiver::fetch(const Receive& receive, const Buffers& into, const Arrival& arrival,
                     const Completion& completion) {
  Transfer transfer{&bindings_.receive, receive.flags, completion};
  const abi::Fetch fetch{rank_in(arrival.source), *arrival.offer, transfer.write_to(into),
                         completion.entry.len};
  if (has(receive, FI_MULTI_RECV)) {
    transfer.watcher = this;
    transfer.subject = receive.order;
    ++fetching_[receive.order].count;
  }
  port_.start(fetch, std::move(transfer));
}

void Receiver::retire(const Receive& receive, const Completion& last) {
  const auto busy = fetching_.find(receive.order);
  if (busy == fetching_.end()) return bindings_.receive.queue->push(last);
  busy->second.last = last;
}

void Receiver::finished(std::uint64_t order, const abi::Done& /*done*/) {
  Fetching& busy = fetching_.at(order);
  if (--busy.count > 0) return;
  if (busy.last) bindings_.receive.queue->push(*busy.last);
  fetching_.erase(order);
}

Completion Receiver::describe(const Receive& receive, const Arrival& arrival) const {
  Completion completion = completion_of(receive);
  if ((arrival.envelope.flags & envelope_has_data) != 0) completion.entry.flags |= FI_REMOTE_CQ_DATA;
  completion.entry.len = arrival.length;
  completion.entry.data = arrival.envelope.data;
  completion.entry.tag = arrival.envelope.tag;
  completion.source = bindings_.addresses().address_of(arrival.source);
  return completion;
}

}  // namespace weir::provider
