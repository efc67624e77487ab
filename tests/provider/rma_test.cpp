// Regions, remote accesses, counters and poll sets, as the NIC is told of them and tells of them.
#include <gmock/gmock.h>
#include <rdma/fi_rma.h>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

class Rma : public ProviderTest {
 protected:
  explicit Rma(const SessionOptions& options = {}) : ProviderTest(with_rma(options)) {}

  static SessionOptions with_rma(SessionOptions options) {
    options.caps |= FI_RMA | FI_RMA_EVENT;
    options.reversed = true;
    return options;
  }

  int try_region(std::uint64_t access, std::uint64_t offset, std::uint64_t key) {
    fid_mr* region = nullptr;
    const int result =
        fi_mr_reg(session.domain.get(), memory.data(), 8, access, offset, key, 0, &region, nullptr);
    if (result == 0) fi_close(&region->fid);
    return result;
  }

  Data memory = Data(10000);
};

TEST_F(Rma, ARegionIsExposedBeforeItsKeyIsKnownAndHiddenBeforeItIsClosed) {
  auto region = session.expose(memory, FI_REMOTE_READ, 77);
  const auto exposed = nic.last<abi::Expose>();
  EXPECT_EQ(std::tuple(exposed.key, label(exposed.address), exposed.length, exposed.base, exposed.rights),
            std::tuple(77, memory.data(), memory.size(), 0, abi::remote_read));
  EXPECT_EQ(nic.waits, 1);
  region.reset();
  EXPECT_EQ(nic.last<abi::Hide>().key, 77);
  EXPECT_EQ(nic.waits, 2);
}

TEST_F(Rma, KeysAreUniqueAmongRegionsForPeers) {
  const auto region = session.expose(memory, FI_REMOTE_WRITE, 77);
  EXPECT_EQ(try_region(FI_REMOTE_READ, 0, 77), -FI_ENOKEY);
  EXPECT_EQ(try_region(FI_REMOTE_READ, 0, FI_KEY_NOTAVAIL), -FI_EKEYREJECTED);
  EXPECT_EQ(try_region(FI_SEND, 0, 77), 0);
  EXPECT_EQ(try_region(FI_SEND, 1, 78), -FI_EINVAL) << "the offset is reserved";
}

TEST_F(Rma, EveryKeyHasARawForm) {
  const auto region = session.expose(memory, FI_REMOTE_WRITE, 77);
  std::array<std::uint8_t, 8> raw{};
  std::uint64_t base = 1, key = 0;
  std::size_t size = 0;
  EXPECT_EQ(fi_mr_raw_attr(region.get(), &base, nullptr, &size, 0), -FI_ETOOSMALL);
  ASSERT_EQ(fi_mr_raw_attr(region.get(), &base, raw.data(), &size, 0), 0);
  ASSERT_EQ(fi_mr_map_raw(session.domain.get(), base, raw.data(), size, &key, 0), 0);
  EXPECT_EQ(std::pair(base, key), std::pair(0UL, 77UL));
  EXPECT_EQ(fi_mr_unmap_key(session.domain.get(), key), 0);
  EXPECT_EQ(fi_mr_enable(region.get()), 0);
}

TEST_F(Rma, ADomainsEventQueueHearsOfRegions) {
  ASSERT_EQ(fi_domain_bind(session.domain.get(), &session.events->fid, FI_REG_MR), 0);
  auto region = session.expose(memory, FI_REMOTE_WRITE, 77);
  std::uint32_t kind = 0;
  fi_eq_entry event{};
  ASSERT_EQ(fi_eq_read(session.events.get(), &kind, &event, sizeof event, 0), sizeof event);
  EXPECT_EQ(kind, FI_MR_COMPLETE);
  EXPECT_EQ(event.fid, &region->fid);
}

TEST(RegionModes, PositionsAndKeysAreAsTheProgramAsks) {
  for (const auto& [asked, granted] : {std::pair<int, int>{FI_MR_VIRT_ADDR | FI_MR_PROV_KEY, 0},
                                       {FI_MR_VIRT_ADDR, FI_MR_VIRT_ADDR},
                                       {FI_MR_BASIC, FI_MR_BASIC}}) {
    const ScriptedNic nic;
    Session session(1, {.caps = FI_RMA, .region_mode = asked});
    Data memory(8);
    const auto region = session.expose(memory, FI_REMOTE_WRITE, 77);
    EXPECT_EQ(session.info->domain_attr->mr_mode, granted);
    EXPECT_EQ(label(nic.last<abi::Expose>().base), granted != 0 ? memory.data() : nullptr);
    EXPECT_EQ(fi_mr_key(region.get()) == 77, granted != FI_MR_BASIC);
  }
}

TEST(RegionModes, AnEndpointPassesOnOnlyTheRightsThatItAskedFor) {
  const ScriptedNic nic;
  Session session(1, {.caps = FI_RMA | FI_REMOTE_READ});
  Data memory(8);
  const auto region = session.expose(memory, FI_REMOTE_READ | FI_REMOTE_WRITE, 77);
  EXPECT_EQ(nic.last<abi::Expose>().rights, abi::remote_read);
}

TEST_F(Rma, AnInjectedWriteIsHeardOfOnlyIfItFails) {
  ASSERT_EQ(fi_inject_writedata(ep, "ab", 2, 5, at(7), 16, 77), 0);
  const auto write = nic.last<abi::Write>();
  EXPECT_EQ(std::tuple(write.peer, write.to.position, write.to.key, write.has_data, write.data),
            std::tuple(7, 16, 77, 1, 5));
  EXPECT_EQ(nic.posted.back().bytes, (Data{'a', 'b'}));
  nic.raise(abi::Done{write.cookie});
  EXPECT_TRUE(session.drain().empty());

  ASSERT_EQ(fi_inject_write(ep, "ab", 2, at(7), 16, 77), 0);
  nic.raise(abi::Done{nic.last<abi::Write>().cookie, abi::Status::denied});
  EXPECT_EQ(only().error, FI_EACCES);
  EXPECT_EQ(fi_inject_write(ep, memory.data(), 8193, at(7), 0, 77), -FI_EMSGSIZE);
}

TEST_F(Rma, ShortWritesWaitForRoom) {
  std::size_t taken = 0;
  while (taken < 100 && fi_inject_write(ep, memory.data(), 8192, at(7), 0, 77) == 0) ++taken;
  EXPECT_EQ(taken, abi::send_queue_bytes / abi::send_queue_cost(8192));
  nic.raise(abi::Done{nic.last<abi::Write>().cookie});
  EXPECT_EQ(fi_cq_sread(queue, nullptr, 0, nullptr, -1), -FI_EAGAIN);
  EXPECT_EQ(fi_inject_write(ep, memory.data(), 8192, at(7), 0, 77), 0);
}

class Counters : public Rma {
 protected:
  Counters() : Rma({.counted = {FI_SEND, FI_RECV, FI_READ, FI_WRITE, FI_REMOTE_READ, FI_REMOTE_WRITE}}) {}

  std::vector<std::uint64_t> values(std::uint64_t (*read)(fid_cntr*) = fi_cntr_read) {
    std::vector<std::uint64_t> all;
    for (const auto& counter : session.counters) all.push_back(read(counter.get()));
    return all;
  }

  fid_cntr* receives = session.counters[1].get();
};

TEST_F(Counters, EachCountsItsOwnKind) {
  ASSERT_EQ(fi_inject(ep, nullptr, 0, at(7)), 0);
  ASSERT_EQ(fi_send(ep, "ab", 2, nullptr, at(7), nullptr), 0);
  for (int i = 0; i < 2; ++i) ASSERT_EQ(fi_recv(ep, memory.data(), 1, nullptr, at(7), nullptr), 0);
  for (int i = 0; i < 3; ++i) {
    ASSERT_EQ(fi_read(ep, memory.data(), 1, nullptr, at(7), 0, 0, nullptr), 0);
    nic.raise(abi::Done{nic.last<abi::Read>().cookie});
  }
  ASSERT_EQ(fi_inject_write(ep, "a", 1, at(7), 0, 0), 0);
  nic.raise(abi::Done{nic.last<abi::Write>().cookie, abi::Status::denied});
  nic.raise(abi::Accessed{7, {}, abi::remote_write});
  EXPECT_THAT(values(), testing::ElementsAre(2, 1, 3, 0, 0, 1));
  EXPECT_THAT(values(fi_cntr_readerr), testing::ElementsAre(0, 1, 0, 1, 0, 0));
}

TEST_F(Counters, AWaitEndsAtItsThresholdAnErrorOrItsTime) {
  ASSERT_EQ(fi_cntr_set(receives, 4), 0);
  EXPECT_EQ(fi_cntr_wait(receives, 5, 3), -FI_ETIMEDOUT);
  EXPECT_EQ(nic.now, std::chrono::milliseconds(3));
  for (const std::size_t room : {2, 1}) {
    ASSERT_EQ(fi_recv(ep, memory.data(), room, nullptr, at(7), nullptr), 0);
    ASSERT_EQ(fi_inject(ep, "ab", 2, at(7)), 0);
  }
  EXPECT_EQ(fi_cntr_wait(receives, 5, -1), 0);
  EXPECT_EQ(fi_cntr_wait(receives, 6, -1), -FI_EAVAIL);
  EXPECT_EQ(fi_close(&receives->fid), -FI_EBUSY);
}

TEST_F(Counters, ARegionsCounterCountsWritesToItAlone) {
  const auto region = session.expose(memory, FI_REMOTE_WRITE, 77);
  ASSERT_EQ(fi_mr_bind(region.get(), &receives->fid, FI_REMOTE_WRITE), 0);
  for (const std::uint64_t key : {77, 78}) nic.raise(abi::Accessed{7, {key}, abi::remote_write});
  EXPECT_EQ(fi_cntr_read(receives), 1);
  EXPECT_TRUE(session.drain().empty());
}

TEST_F(Counters, APollSetNamesWhatHasNews) {
  fi_poll_attr attributes{};
  fid_poll* opened = nullptr;
  ASSERT_EQ(fi_poll_open(session.domain.get(), &attributes, &opened), 0);
  const Owned<fid_poll> set(opened);
  queue->fid.context = label(1);
  receives->fid.context = label(2);
  for (fid_t member : {&queue->fid, &receives->fid}) ASSERT_EQ(fi_poll_add(opened, member, 0), 0);

  std::array<void*, 2> contexts{};
  ASSERT_EQ(fi_recv(ep, nullptr, 0, nullptr, at(7), nullptr), 0);
  EXPECT_EQ(fi_poll(opened, contexts.data(), 2), 0);
  ASSERT_EQ(fi_inject(ep, nullptr, 0, at(7)), 0);
  EXPECT_EQ(fi_poll(opened, contexts.data(), 2), 2);
  EXPECT_THAT(contexts, testing::ElementsAre(label(1), label(2)));
  ASSERT_EQ(fi_poll_del(opened, &queue->fid, 0), 0);
  EXPECT_EQ(fi_poll(opened, contexts.data(), 2), 0);
}

}  // namespace
}  // namespace weir::test
