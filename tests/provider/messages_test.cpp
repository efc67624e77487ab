// Sends and receives in all their forms, short and long.
#include <gmock/gmock.h>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

constexpr std::uint8_t guard = 0xee;

class Messages : public ProviderTest {
 protected:
  // The one receive among the completions.
  Outcome received() {
    std::vector<Outcome> outcomes = session.drain();
    std::erase_if(outcomes, [](const Outcome& outcome) { return (outcome.flags & FI_RECV) == 0; });
    EXPECT_EQ(outcomes.size(), 1);
    return outcomes.at(0);
  }

  ssize_t receive_with(std::uint64_t flags, std::uint64_t tag, void* context, Data* into = nullptr) {
    const iovec vector{into != nullptr ? into->data() : nullptr, into != nullptr ? into->size() : 0};
    const fi_msg_tagged message{&vector, nullptr, 1, FI_ADDR_UNSPEC, tag, 0, context};
    return fi_trecvmsg(ep, &message, flags);
  }
};

class MessagesOfLength : public Messages, public testing::WithParamInterface<std::size_t> {
 protected:
  const std::size_t length = GetParam();
  const Data sent = pattern(length, 1);

  void send(std::uint64_t tag) {
    must(fi_tsenddata(ep, sent.data(), length, nullptr, ~0ULL - tag, at(7), tag, label(1)), "fi_tsenddata");
  }
};

INSTANTIATE_TEST_SUITE_P(, MessagesOfLength, testing::Values(9, 8192, 8193));

TEST_P(MessagesOfLength, ArriveWholeWhetherExpectedOrNot) {
  for (const bool expected : {true, false}) {
    Data into(length + 4, guard);
    if (!expected) send(5);
    session.drain();
    ASSERT_EQ(fi_trecv(ep, into.data(), into.size(), nullptr, at(7), 5, 0, label(2)), 0);
    if (expected) send(5);

    const Outcome outcome = received();
    EXPECT_EQ(outcome.op_context, label(2));
    EXPECT_EQ(outcome.flags, FI_RECV | FI_TAGGED | FI_REMOTE_CQ_DATA);
    EXPECT_EQ(outcome.len, length);
    EXPECT_EQ(outcome.tag, 5);
    EXPECT_EQ(outcome.data, ~0ULL - 5);
    EXPECT_EQ(outcome.source, at(7));
    Data wanted = sent;
    wanted.resize(into.size(), guard);
    EXPECT_EQ(into, wanted);
  }
}

TEST_P(MessagesOfLength, AreTruncatedToTheirBuffer) {
  for (const std::size_t room : {length - 1, std::size_t{0}}) {
    Data into(length, guard);
    ASSERT_EQ(fi_trecv(ep, into.data(), room, nullptr, FI_ADDR_UNSPEC, 5, 0, label(2)), 0);
    send(5);
    const auto outcomes = session.drain();
    ASSERT_EQ(outcomes.size(), 2);
    const bool send_first = outcomes[0].op_context == label(1);
    EXPECT_EQ(outcomes[send_first ? 0 : 1].error, 0);
    const Outcome& outcome = outcomes[send_first ? 1 : 0];
    EXPECT_EQ(outcome.error, FI_ETRUNC);
    EXPECT_EQ(outcome.len, room);
    EXPECT_EQ(outcome.overflow, length - room);
    Data wanted(sent.data(), sent.data() + room);
    wanted.resize(length, guard);
    EXPECT_EQ(into, wanted);
  }
}

TEST_P(MessagesOfLength, AreGatheredAndScattered) {
  Data from = sent, into(length + 1, guard);
  const std::array<iovec, 4> pieces{{{from.data(), 2}, {nullptr, 0}, {&from[2], 3}, {&from[5], length - 5}}};
  const std::array<iovec, 2> places{{{&into[length - 3], 4}, {into.data(), length - 4}}};
  ASSERT_EQ(fi_recvv(ep, places.data(), nullptr, places.size(), at(7), nullptr), 0);
  ASSERT_EQ(fi_sendv(ep, pieces.data(), nullptr, pieces.size(), at(7), nullptr), 0);
  EXPECT_EQ(received().flags, FI_RECV | FI_MSG);
  Data wanted(sent.begin() + 4, sent.end());
  wanted.push_back(guard);
  wanted.insert(wanted.end(), sent.begin(), sent.begin() + 4);
  EXPECT_EQ(into, wanted);
}

TEST_P(MessagesOfLength, CanBePeekedClaimedAndDiscarded) {
  ASSERT_EQ(receive_with(FI_PEEK, 5, label(2)), 0);
  EXPECT_EQ(only().error, FI_ENOMSG);

  for (const int tag : {5, 6, 7}) send(tag);
  ASSERT_EQ(receive_with(FI_PEEK, 5, label(2)), 0) << "the message is still in the NIC";
  EXPECT_EQ(received().len, length);
  ASSERT_EQ(receive_with(FI_PEEK | FI_CLAIM, 5, label(3)), 0);
  EXPECT_EQ(received().source, at(7));
  ASSERT_EQ(receive_with(FI_PEEK | FI_CLAIM, 6, label(4)), 0);
  EXPECT_EQ(received().data, ~0ULL - 6);
  ASSERT_EQ(receive_with(FI_PEEK | FI_DISCARD, 7, label(5)), 0);
  EXPECT_EQ(received().tag, 7);
  for (const int tag : {5, 6, 7}) {
    ASSERT_EQ(receive_with(FI_PEEK, tag, label(2)), 0);
    EXPECT_EQ(received().error, FI_ENOMSG);
  }

  Data into(length);
  ASSERT_EQ(receive_with(FI_CLAIM | FI_DISCARD, 0, label(4), &into), 0);
  EXPECT_EQ(received().tag, 6);
  EXPECT_EQ(into, Data(length));
  ASSERT_EQ(receive_with(FI_CLAIM, 0, label(3), &into), 0);
  EXPECT_EQ(received().tag, 5);
  EXPECT_EQ(into, sent);
  EXPECT_EQ(receive_with(FI_CLAIM, 0, label(3), &into), -FI_EINVAL);
  EXPECT_EQ(nic.posted.size(), length > 8192 ? 6 : 3) << "every offer must be ended by a fetch";
}

TEST_F(Messages, AShortSendCompletesAtOnceAndALongOneWhenFetchedInPlace) {
  Data from = pattern(8193, 1), into(8193);
  ASSERT_EQ(fi_tsend(ep, from.data(), 8192, nullptr, at(7), 1, label(1)), 0);
  EXPECT_EQ(nic.last<abi::Send>().peer, 7);
  nic.events.clear();
  EXPECT_EQ(only().flags, FI_SEND | FI_TAGGED);

  ASSERT_EQ(fi_send(ep, from.data(), 8193, nullptr, at(7), label(2)), 0);
  EXPECT_EQ(label(nic.last<abi::Offer>().address), from.data());
  EXPECT_TRUE(session.drain().empty());
  ASSERT_EQ(fi_recv(ep, into.data(), into.size(), nullptr, at(7), label(3)), 0);
  EXPECT_EQ(label(nic.last<abi::Fetch>().address), into.data());
  EXPECT_EQ(session.drain().size(), 2);
}

TEST_F(Messages, ASendThatAsksForAMatchWaitsForItsReceive) {
  char from = 'a', into = 0;
  const iovec vector{&from, 1};
  const fi_msg message{&vector, nullptr, 1, at(7), label(1)};
  ASSERT_EQ(fi_sendmsg(ep, &message, FI_MATCH_COMPLETE | FI_INJECT), 0);
  from = 'b';
  EXPECT_TRUE(session.drain().empty());
  ASSERT_EQ(fi_recv(ep, &into, 1, nullptr, at(7), label(2)), 0);
  EXPECT_EQ(session.drain().size(), 2);
  EXPECT_EQ(into, 'a');
}

TEST_F(Messages, TransmitAndDeliveryWaitForThePeersNicButNotForAReceive) {
  Data data(8193);
  for (const std::uint64_t level : {FI_TRANSMIT_COMPLETE, FI_DELIVERY_COMPLETE}) {
    iovec vector{data.data(), 1};
    const fi_msg message{&vector, nullptr, 1, at(7), label(1)};
    ASSERT_EQ(fi_sendmsg(ep, &message, level), 0);
    EXPECT_TRUE(session.drain().empty());
    nic.raise(abi::Done{nic.last<abi::Send>().receipt});
    EXPECT_EQ(only().op_context, label(1));

    vector.iov_len = data.size();
    ASSERT_EQ(fi_sendmsg(ep, &message, level), 0);
    EXPECT_EQ(nic.last<abi::Offer>().wants_receipt, 1);
  }
}

TEST_F(Messages, ANullBufferHasNoRoom) {
  for (const std::size_t length : {0, 1}) {
    ASSERT_EQ(fi_recv(ep, nullptr, 256, nullptr, at(7), nullptr), 0);
    ASSERT_EQ(fi_inject(ep, "a", length, at(7)), 0);
    EXPECT_EQ(only().error, length == 0 ? 0 : FI_ETRUNC);
  }
}

TEST_F(Messages, EveryInjectFormCarriesItsTagAndData) {
  ASSERT_EQ(fi_injectdata(ep, "a", 1, 11, at(7)), 0);
  ASSERT_EQ(fi_tinjectdata(ep, "b", 1, 12, at(7), 0), 0);
  ASSERT_EQ(fi_senddata(ep, "c", 1, nullptr, 13, at(7), nullptr), 0);
  char byte = 0;
  ASSERT_EQ(fi_trecv(ep, &byte, 1, nullptr, at(7), 0, 0, nullptr), 0);
  EXPECT_EQ(received().data, 12) << "a tagged receive must pass over an untagged message";
  EXPECT_EQ(byte, 'b');
  for (const int data : {11, 13}) {
    ASSERT_EQ(fi_recv(ep, &byte, 1, nullptr, at(7), nullptr), 0);
    EXPECT_EQ(received().data, data);
  }
}

TEST_F(Messages, ACancelledReceiveMatchesNothing) {
  for (const int context : {1, 2})
    ASSERT_EQ(fi_trecv(ep, nullptr, 0, nullptr, at(7), 5, 0, label(context)), 0);
  ASSERT_EQ(fi_cancel(&ep->fid, label(1)), 0);
  const Outcome cancelled = only();
  EXPECT_EQ(cancelled.error, FI_ECANCELED);
  EXPECT_EQ(cancelled.op_context, label(1));
  ASSERT_EQ(fi_tinject(ep, nullptr, 0, at(7), 5), 0);
  EXPECT_EQ(only().op_context, label(2));
  EXPECT_EQ(fi_cancel(&ep->fid, label(2)), 0);
  EXPECT_TRUE(session.drain().empty());
}

TEST_F(Messages, BadArgumentsPostNothing) {
  Data data(8193);
  const std::array<iovec, 5> pieces{};
  const fi_msg message{.addr = at(7)};
  EXPECT_EQ(fi_inject(ep, data.data(), data.size(), at(7)), -FI_EMSGSIZE);
  EXPECT_EQ(fi_send(ep, data.data(), 1ULL << 40, nullptr, at(7), nullptr), -FI_EMSGSIZE);
  EXPECT_EQ(fi_send(ep, nullptr, 1, nullptr, at(7), nullptr), -FI_EINVAL);
  EXPECT_EQ(fi_send(ep, nullptr, 0, nullptr, FI_ADDR_UNSPEC, nullptr), -FI_EINVAL);
  EXPECT_EQ(fi_sendv(ep, pieces.data(), nullptr, pieces.size(), at(7), nullptr), -FI_EINVAL);
  EXPECT_EQ(fi_sendmsg(ep, &message, FI_FENCE), -FI_EBADFLAGS);
  EXPECT_EQ(receive_with(FI_DISCARD, 0, nullptr), -FI_EBADFLAGS);
  EXPECT_EQ(receive_with(FI_MULTI_RECV, 0, nullptr, &data), -FI_EBADFLAGS);
  EXPECT_TRUE(nic.posted.empty());
}

class ManyInOneBuffer : public ProviderTest {
 protected:
  void post(Data& buffer) {
    const iovec vector{buffer.data(), buffer.size()};
    const fi_msg message{&vector, nullptr, 1, FI_ADDR_UNSPEC, &buffer};
    must(fi_recvmsg(ep, &message, FI_MULTI_RECV), "fi_recvmsg");
  }

  static auto message_at(Data& buffer, std::size_t offset, std::size_t length) {
    return testing::Truly([&buffer, offset, length](const Outcome& outcome) {
      return outcome.op_context == &buffer && outcome.flags == (FI_RECV | FI_MSG) &&
             outcome.buf == &buffer[offset] && outcome.len == length &&
             Data(&buffer[offset], &buffer[offset] + length) == pattern(length, 1);
    });
  }

  static auto release_of(Data& buffer) {
    return testing::Truly([&buffer](const Outcome& outcome) {
      return outcome.op_context == &buffer && outcome.flags == FI_MULTI_RECV;
    });
  }

  const Data sent = pattern(10000, 1);
};

TEST_F(ManyInOneBuffer, PacksMessagesAndNeverCutsOneThatTheNextBufferCanHold) {
  const std::size_t minimum = 16;
  ASSERT_EQ(fi_setopt(&ep->fid, FI_OPT_ENDPOINT, FI_OPT_MIN_MULTI_RECV, &minimum, sizeof minimum), 0);
  for (const bool expected : {true, false}) {
    Data first(64), second(64);
    for (const int length : {3, 20, 40, 9}) ASSERT_EQ(fi_inject(ep, sent.data(), length, at(7)), 0);
    if (!expected) session.drain();
    post(first);
    post(second);
    EXPECT_THAT(session.drain(), testing::ElementsAre(message_at(first, 0, 3), message_at(first, 8, 20),
                                                      release_of(first), message_at(second, 0, 40),
                                                      message_at(second, 40, 9), release_of(second)));
  }
}

TEST_F(ManyInOneBuffer, IsNotReleasedWhileTheNicWritesToIt) {
  Data buffer(10100);
  post(buffer);
  ASSERT_EQ(fi_send(ep, sent.data(), 10000, nullptr, at(7), nullptr), 0);
  ASSERT_EQ(fi_inject(ep, sent.data(), 90, at(7)), 0);
  EXPECT_THAT(session.drain(),
              testing::ElementsAre(message_at(buffer, 10000, 90), message_at(buffer, 0, 10000),
                                   release_of(buffer), testing::Field(&Outcome::flags, FI_SEND | FI_MSG)));
}

}  // namespace
}  // namespace weir::test
