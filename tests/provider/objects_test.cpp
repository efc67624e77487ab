// Discovery, addresses, sets and the life of objects.
#include <gmock/gmock.h>

#include <cstring>
#include <functional>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

using testing::ElementsAre;

TEST(Discovery, OffersWhatMpiNeedsAndNothingThatIsMissing) {
  const Info info = find_info(weir_hints());
  ASSERT_TRUE(info);
  EXPECT_EQ(info->next, nullptr);
  EXPECT_EQ(info->caps, FI_MSG | FI_TAGGED | FI_COLLECTIVE | FI_SEND | FI_RECV | FI_MULTI_RECV | FI_SOURCE |
                            FI_DIRECTED_RECV | FI_LOCAL_COMM | FI_REMOTE_COMM | FI_RMA | FI_READ | FI_WRITE |
                            FI_REMOTE_READ | FI_REMOTE_WRITE | FI_RMA_EVENT);
  EXPECT_EQ(info->mode, 0);
  EXPECT_EQ(info->ep_attr->type, FI_EP_RDM);
  EXPECT_EQ(info->tx_attr->inject_size, 8192);
  EXPECT_EQ(info->tx_attr->iov_limit, 4);
  EXPECT_EQ(info->rx_attr->msg_order, FI_ORDER_SAS);
  EXPECT_EQ(info->domain_attr->cq_data_size, 8);
  EXPECT_EQ(info->domain_attr->mr_mode, 0);
  EXPECT_EQ(info->domain_attr->threading, FI_THREAD_DOMAIN);
  EXPECT_EQ(info->domain_attr->data_progress, FI_PROGRESS_MANUAL);
}

TEST(Discovery, GrantsPrimaryCapabilitiesOnlyOnRequest) {
  const Info hints = weir_hints();
  hints->caps = FI_TAGGED;
  hints->mode = FI_CONTEXT;
  hints->domain_attr->av_type = FI_AV_MAP;
  const Info info = find_info(hints);
  ASSERT_TRUE(info);
  EXPECT_EQ(info->caps & (FI_TAGGED | FI_MSG | FI_RMA | FI_COLLECTIVE | FI_DIRECTED_RECV), FI_TAGGED);
  EXPECT_EQ(info->mode, 0);
  EXPECT_EQ(info->domain_attr->av_type, FI_AV_MAP);
}

TEST(Discovery, ASideGetsNoMoreThanItsOwnHintsAskFor) {
  const Info hints = weir_hints();
  hints->caps = FI_MSG | FI_RMA;
  hints->tx_attr->caps = FI_RMA | FI_WRITE;
  EXPECT_EQ(find_info(hints)->tx_attr->caps, FI_RMA | FI_WRITE);
}

TEST(Discovery, DeclinesHintsThatItCannotMeet) {
  const std::vector<std::function<void(fi_info&)>> demands{
      [](fi_info& hints) { hints.caps = FI_MSG | FI_TRIGGER; },
      [](fi_info& hints) { hints.ep_attr->max_order_waw_size = 8; },
      [](fi_info& hints) { hints.domain_attr->mr_key_size = 9; },
      [](fi_info& hints) { hints.domain_attr->mr_mode = FI_MR_BASIC | FI_MR_RAW; },
      [](fi_info& hints) { hints.caps = FI_ATOMIC; },
      [](fi_info& hints) { hints.addr_format = FI_SOCKADDR_IN; },
      [](fi_info& hints) { hints.ep_attr->type = FI_EP_MSG; },
      [](fi_info& hints) { hints.ep_attr->type = FI_EP_DGRAM; },
      [](fi_info& hints) { hints.tx_attr->inject_size = 8193; },
      [](fi_info& hints) { hints.rx_attr->iov_limit = 5; },
      [](fi_info& hints) { hints.rx_attr->comp_order = FI_ORDER_STRICT; },
      [](fi_info& hints) { hints.domain_attr->threading = FI_THREAD_SAFE; },
      [](fi_info& hints) { hints.domain_attr->data_progress = FI_PROGRESS_AUTO; },
      [](fi_info& hints) { hints.domain_attr->cq_data_size = 9; },
      [](fi_info& hints) { hints.domain_attr->name = strdup("eth0"); }};
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const Info hints = weir_hints();
    demands[i](*hints);
    EXPECT_FALSE(find_info(hints)) << "demand " << i;
  }
}

class Objects : public ProviderTest {
 protected:
  Objects() : ProviderTest({}) {}

  // A join is the only way to see a set's members.
  std::vector<std::uint16_t> members_of(const Owned<fid_av_set>& set) {
    fid_mc* group = nullptr;
    must(fi_join_collective(ep, FI_ADDR_NOTAVAIL, set.get(), 0, &group, nullptr), "fi_join_collective");
    const Owned<fid_mc> owner(group);
    const Data& bytes = nic.posted.back().bytes;
    std::vector<std::uint16_t> members(bytes.size() / 2);
    std::memcpy(members.data(), bytes.data(), bytes.size());
    return members;
  }

  Owned<fid_av_set> set_of(fi_av_set_attr attributes) {
    fid_av_set* set = nullptr;
    must(fi_av_set(session.vector.get(), &attributes, &set, nullptr), "fi_av_set");
    return Owned<fid_av_set>(set);
  }
};

TEST_F(Objects, ANameIsTheRank) {
  EXPECT_EQ(session.rank, ScriptedNic::self);
  std::size_t length = 0;
  EXPECT_EQ(fi_getname(&ep->fid, nullptr, &length), -FI_ETOOSMALL);
  EXPECT_EQ(length, 4);

  std::array<char, 32> text{};
  length = text.size();
  EXPECT_STREQ(fi_av_straddr(session.vector.get(), &session.rank, text.data(), &length), "weir://2");
  EXPECT_EQ(length, 9);
}

TEST_F(Objects, AVectorReusesItsLowestFreeAddressAndRejectsUnknownNames) {
  fid_av* const vector = session.vector.get();
  std::array<fi_addr_t, 3> addresses{9, 5};
  ASSERT_EQ(fi_av_remove(vector, addresses.data(), 2, 0), 0);
  EXPECT_EQ(fi_inject(ep, nullptr, 0, 9), -FI_EINVAL);

  const std::array<std::uint32_t, 3> names{9, ScriptedNic::job_size, 5};
  std::array<int, 3> errors{};
  EXPECT_EQ(fi_av_insert(vector, names.data(), 3, addresses.data(), FI_SYNC_ERR, errors.data()), 2);
  EXPECT_THAT(addresses, ElementsAre(5, FI_ADDR_NOTAVAIL, 9));
  EXPECT_THAT(errors, ElementsAre(0, FI_EADDRNOTAVAIL, 0));

  std::uint32_t name = 0;
  std::size_t length = sizeof name;
  ASSERT_EQ(fi_av_lookup(vector, 5, &name, &length), 0);
  EXPECT_EQ(name, 9);
}

TEST_F(Objects, SetsKeepTheirOrder) {
  const auto set = session.make_set({7, 2, 5, 1});
  ASSERT_EQ(fi_av_set_union(set.get(), session.make_set({9, 5, 0}).get()), 0);
  EXPECT_THAT(members_of(set), ElementsAre(7, 2, 5, 1, 9, 0));
  ASSERT_EQ(fi_av_set_diff(set.get(), session.make_set({1, 8}).get()), 0);
  EXPECT_THAT(members_of(set), ElementsAre(7, 2, 5, 9, 0));
  ASSERT_EQ(fi_av_set_intersect(set.get(), session.make_set({0, 2, 3, 7, 9}).get()), 0);
  EXPECT_THAT(members_of(set), ElementsAre(7, 2, 9, 0));
  ASSERT_EQ(fi_av_set_remove(set.get(), 7), 0);
  ASSERT_EQ(fi_av_set_insert(set.get(), 7), 0);
  EXPECT_THAT(members_of(set), ElementsAre(2, 9, 0, 7));

  EXPECT_EQ(fi_av_set_insert(set.get(), 9), -FI_EINVAL);
  EXPECT_EQ(fi_av_set_insert(set.get(), ScriptedNic::job_size), -FI_EINVAL);
  EXPECT_EQ(fi_av_set_remove(set.get(), 5), -FI_EINVAL);
}

TEST_F(Objects, SetsStartFromARangeOrTheUniverse) {
  EXPECT_THAT(members_of(set_of({.start_addr = 2, .end_addr = 11, .stride = 3})), ElementsAre(2, 5, 8, 11));
  EXPECT_EQ(members_of(set_of({.flags = FI_UNIVERSE})).size(), ScriptedNic::job_size);
  EXPECT_THROW(set_of({.start_addr = 0, .end_addr = 4, .stride = 0}), std::runtime_error);
  EXPECT_THROW(members_of(session.make_set({0, 1})), std::runtime_error) << "the endpoint is not a member";
}

TEST_F(Objects, AnObjectInUseCannotBeClosed) {
  for (fid_t used : {&session.fabric->fid, &session.domain->fid, &session.vector->fid, &queue->fid,
                     &session.events->fid}) {
    EXPECT_EQ(fi_close(used), -FI_EBUSY);
  }
  session.endpoint.reset();
  EXPECT_EQ(fi_close(&session.queue.release()->fid), 0);
  EXPECT_EQ(fi_close(&session.events.release()->fid), 0);
  EXPECT_EQ(fi_close(&session.vector.release()->fid), 0);
  EXPECT_EQ(fi_close(&session.domain.release()->fid), 0);
  EXPECT_EQ(fi_close(&session.fabric.release()->fid), 0);
}

TEST_F(Objects, AnEndpointNeedsItsBindings) {
  fid_ep* second = nullptr;
  const Data data = pattern(20000, 1);
  ASSERT_EQ(fi_send(ep, data.data(), data.size(), nullptr, 0, nullptr), 0);
  session.endpoint.reset();

  ASSERT_EQ(fi_endpoint(session.domain.get(), session.info.get(), &second, nullptr), 0);
  session.endpoint.reset(second);
  EXPECT_EQ(fi_inject(second, nullptr, 0, 0), -FI_EOPBADSTATE);
  EXPECT_EQ(fi_enable(second), -FI_ENOAV);
  ASSERT_EQ(fi_ep_bind(second, &session.vector->fid, 0), 0);
  EXPECT_EQ(fi_enable(second), -FI_ENOCQ);
  ASSERT_EQ(fi_ep_bind(second, &queue->fid, FI_TRANSMIT | FI_RECV), 0);
  ASSERT_EQ(fi_enable(second), 0);
  fid_mc* group = nullptr;
  EXPECT_EQ(fi_join_collective(second, 0, session.make_set({2, 3}).get(), 0, &group, nullptr), -FI_ENOEQ);

  nic.raise(abi::Done{nic.last<abi::Offer>().cookie});
  EXPECT_TRUE(session.drain().empty()) << "the closed endpoint's send was reported";
}

TEST_F(Objects, MemoryMayBeRegistered) {
  fid_mr* region = nullptr;
  ASSERT_EQ(fi_mr_reg(session.domain.get(), &region, 8, FI_SEND, 0, 77, 0, &region, nullptr), 0);
  EXPECT_EQ(fi_mr_key(region), 77);
  EXPECT_EQ(fi_close(&region->fid), 0);
}

TEST_F(Objects, WhatIsMissingSaysSo) {
  fi_cntr_attr attributes{.wait_obj = FI_WAIT_FD};
  fid_cntr* counter = nullptr;
  std::size_t count = 0;
  void* table = nullptr;
  EXPECT_EQ(fi_cntr_open(session.domain.get(), &attributes, &counter, nullptr), -FI_ENOSYS);
  EXPECT_EQ(fi_compare_atomicvalid(ep, FI_INT32, FI_CSWAP, &count), -FI_ENOSYS);
  EXPECT_EQ(fi_alltoall(ep, nullptr, 0, nullptr, nullptr, nullptr, 0, FI_INT32, 0, nullptr), -FI_ENOSYS);
  EXPECT_EQ(fi_open_ops(&ep->fid, "other", 0, &table, nullptr), -FI_ENOSYS);
}

TEST_F(Objects, TheEventQueuePeeksAndTimesOutInSimulatedTime) {
  fid_eq* const events = session.events.get();
  const fi_eq_entry written{.data = 42};
  ASSERT_EQ(fi_eq_write(events, FI_NOTIFY, &written, sizeof written, 0), sizeof written);
  std::uint32_t kind = 99;
  fi_eq_entry event{};
  EXPECT_EQ(fi_eq_read(events, &kind, &event, sizeof event - 1, 0), -FI_ETOOSMALL);
  EXPECT_EQ(fi_eq_read(events, &kind, &event, sizeof event, FI_PEEK), sizeof event);
  EXPECT_EQ(fi_eq_read(events, &kind, &event, sizeof event, 0), sizeof event);
  EXPECT_EQ(kind, FI_NOTIFY);
  EXPECT_EQ(event.data, 42);
  EXPECT_EQ(fi_eq_sread(events, &kind, &event, sizeof event, 3, 0), -FI_EAGAIN);
  EXPECT_EQ(nic.now, std::chrono::milliseconds(3));
}

}  // namespace
}  // namespace weir::test
