// When reading a completion queue goes to the NIC, and what it reports.
#include <gmock/gmock.h>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

class Queue : public ProviderTest {
 protected:
  fi_cq_tagged_entry entry{};
};

TEST_F(Queue, ReadTakesNoMoreEventsThanItNeeds) {
  EXPECT_EQ(fi_cq_read(queue, &entry, 1), -FI_EAGAIN);
  EXPECT_EQ(nic.polls, 1);

  ASSERT_EQ(fi_tsend(ep, nullptr, 0, nullptr, at(0), 1, nullptr), 0);
  EXPECT_EQ(fi_cq_read(queue, &entry, 1), 1);
  EXPECT_EQ(nic.polls, 1) << "a completion was queued";

  ASSERT_EQ(fi_trecv(ep, nullptr, 0, nullptr, at(0), 2, 0, nullptr), 0);
  for (int i = 0; i < 2; ++i) ASSERT_EQ(fi_tinject(ep, nullptr, 0, at(0), 2), 0);
  std::array<fi_cq_tagged_entry, 8> entries{};
  EXPECT_EQ(fi_cq_read(queue, entries.data(), entries.size()), 1);
  EXPECT_EQ(nic.polls, 3) << "one unexpected message, then the one that matched";
  EXPECT_EQ(nic.events.size(), 1);
}

TEST_F(Queue, ReadingNoEntriesMakesProgressPastUnreadOnes) {
  ASSERT_EQ(fi_send(ep, nullptr, 0, nullptr, at(0), nullptr), 0);
  EXPECT_EQ(fi_cq_read(queue, nullptr, 0), 0);
  EXPECT_TRUE(nic.events.empty());
}

TEST_F(Queue, ABlockingReadWaitsWithoutPolling) {
  ASSERT_EQ(fi_trecv(ep, nullptr, 0, nullptr, at(0), 2, 0, label(1)), 0);
  for (const int tag : {1, 2, 3}) ASSERT_EQ(fi_tinject(ep, nullptr, 0, at(0), tag), 0);
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, -1), 1);
  EXPECT_EQ(entry.op_context, label(1));
  EXPECT_EQ(nic.polls, 0);
  EXPECT_EQ(nic.waits, 2);
}

TEST_F(Queue, EventsThatCompleteNothingDoNotExtendATimeout) {
  for (int i = 0; i < 5; ++i) ASSERT_EQ(fi_inject(ep, nullptr, 0, at(0)), 0);
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, 7), -FI_EAGAIN);
  EXPECT_EQ(nic.now, std::chrono::milliseconds(7));
}

TEST_F(Queue, ABlockingReadReturnsWhenARefusedSendCanBeRetried) {
  nic.raise(abi::Drained{});
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, 1), -FI_EAGAIN);
  EXPECT_EQ(nic.now, std::chrono::milliseconds(1)) << "no send had been refused";

  nic.full = true;
  EXPECT_EQ(fi_send(ep, nullptr, 0, nullptr, at(0), nullptr), -FI_EAGAIN);
  nic.raise(abi::Drained{});
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, -1), -FI_EAGAIN);

  // The notice must not be lost when another call took the event.
  EXPECT_EQ(fi_tinject(ep, nullptr, 0, at(0), 0), -FI_EAGAIN);
  nic.raise(abi::Drained{});
  EXPECT_EQ(fi_cq_read(queue, &entry, 1), -FI_EAGAIN);
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, -1), -FI_EAGAIN);
}

TEST_F(Queue, ASignalEndsOneBlockingRead) {
  ASSERT_EQ(fi_cq_signal(queue), 0);
  for (const int milliseconds : {0, 7}) {
    EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, 7), -FI_EAGAIN);
    EXPECT_EQ(nic.now, std::chrono::milliseconds(milliseconds));
  }
}

TEST_F(Queue, ABlockingReadLastsItsTimeWithNoEndpointToo) {
  session.endpoint.reset();
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, 7), -FI_EAGAIN);
  EXPECT_EQ(nic.now, std::chrono::milliseconds(7));
}

TEST_F(Queue, AnExceptionBelowBecomesAnErrorCode) {
  EXPECT_EQ(fi_cq_sread(queue, &entry, 1, nullptr, -1), -FI_EOTHER) << "the scripted NIC throws here";
}

TEST_F(Queue, AnErrorKeepsItsPlaceAndHasWords) {
  const Data data(10000);
  ASSERT_EQ(fi_send(ep, nullptr, 0, nullptr, at(0), label(1)), 0);
  ASSERT_EQ(fi_send(ep, data.data(), data.size(), nullptr, at(0), label(2)), 0);
  nic.raise(abi::Done{nic.last<abi::Offer>().cookie, abi::Status::fault});
  ASSERT_EQ(fi_cq_read(queue, nullptr, 0), 0);

  fi_cq_err_entry error{};
  std::array<fi_cq_tagged_entry, 2> entries{};
  EXPECT_EQ(fi_cq_readerr(queue, &error, 0), -FI_EAGAIN);
  EXPECT_EQ(fi_cq_read(queue, entries.data(), 2), 1);
  EXPECT_EQ(fi_cq_read(queue, entries.data(), 2), -FI_EAVAIL);
  ASSERT_EQ(fi_cq_readerr(queue, &error, 0), 1);
  EXPECT_EQ(error.op_context, label(2));
  EXPECT_EQ(error.err, FI_EFAULT);
  EXPECT_THAT(fi_cq_strerror(queue, error.prov_errno, error.err_data, nullptr, 0),
              testing::HasSubstr("buffer"));
}

TEST(QueueFormats, EachEntryHasTheSizeOfItsFormat) {
  for (const auto& [format, size] : {std::pair{FI_CQ_FORMAT_CONTEXT, sizeof(fi_cq_entry)},
                                     {FI_CQ_FORMAT_MSG, sizeof(fi_cq_msg_entry)},
                                     {FI_CQ_FORMAT_DATA, sizeof(fi_cq_data_entry)},
                                     {FI_CQ_FORMAT_TAGGED, sizeof(fi_cq_tagged_entry)}}) {
    const ScriptedNic nic;
    const Session session(1, {.format = format});
    constexpr std::size_t count = 200;  // more than the queue starts with
    for (std::size_t i = 0; i < count; ++i)
      ASSERT_EQ(fi_send(session.ep, nullptr, 0, nullptr, 0, label(i)), 0);
    const std::size_t words = size / sizeof(void*);
    std::vector<void*> entries(count * words + 1, label(999));
    ASSERT_EQ(fi_cq_read(session.queue.get(), entries.data(), count), count);
    for (std::size_t i = 0; i < count; ++i) EXPECT_EQ(entries[i * words], label(i));
    EXPECT_EQ(entries.back(), label(999));
  }
}

class SelectiveQueue : public ProviderTest {
 protected:
  SelectiveQueue() : ProviderTest({.bind_flags = FI_TRANSMIT | FI_RECV | FI_SELECTIVE_COMPLETION}) {}
};

TEST_F(SelectiveQueue, ReportsOnlyWhatWasAskedForAndWhatFailed) {
  char byte = 0;
  ASSERT_EQ(fi_recv(ep, &byte, 1, nullptr, at(0), label(1)), 0);
  ASSERT_EQ(fi_send(ep, "a", 1, nullptr, at(0), label(2)), 0);
  EXPECT_TRUE(session.drain().empty());
  EXPECT_EQ(byte, 'a');

  ASSERT_EQ(fi_recv(ep, &byte, 1, nullptr, at(0), label(3)), 0);
  ASSERT_EQ(fi_send(ep, "bc", 2, nullptr, at(0), label(4)), 0);
  EXPECT_EQ(only().error, FI_ETRUNC);

  const fi_msg message{.addr = at(0), .context = label(5)};
  ASSERT_EQ(fi_sendmsg(ep, &message, FI_COMPLETION), 0);
  EXPECT_EQ(only().op_context, label(5));

  std::uint64_t flags = FI_TRANSMIT | FI_COMPLETION;
  ASSERT_EQ(fi_control(&ep->fid, FI_SETOPSFLAG, &flags), 0);
  ASSERT_EQ(fi_send(ep, nullptr, 0, nullptr, at(0), label(6)), 0);
  ASSERT_EQ(fi_inject(ep, nullptr, 0, at(0)), 0);
  EXPECT_EQ(only().op_context, label(6));
}

}  // namespace
}  // namespace weir::test
