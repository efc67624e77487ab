// Names, and several endpoints in a process.
#include <gmock/gmock.h>

#include <array>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

constexpr std::uint32_t second_of(Rank rank) { return rank | 1U << 16; }

class Endpoints : public ProviderTest {
 protected:
  // The source and the destination that fi_getinfo finds; -1 for none.
  static std::pair<int, int> resolve(const char* node, std::uint64_t flags = 0) {
    fi_info* found = nullptr;
    if (fi_getinfo(FI_VERSION(1, 17), node, "9228", flags, weir_hints().get(), &found) != 0) return {-1, -1};
    const Info info(found, fi_freeinfo);
    const auto name_at = [](const void* name) {
      return name != nullptr ? *static_cast<const int*>(name) : -1;
    };
    return {name_at(info->src_addr), name_at(info->dest_addr)};
  }

  fi_addr_t insert(std::uint32_t name) {
    fi_addr_t address = FI_ADDR_NOTAVAIL;
    EXPECT_EQ(fi_av_insert(session.vector.get(), &name, 1, &address, 0, nullptr), 1);
    return address;
  }
};

TEST_F(Endpoints, ANodeIsARankOrThisMachine) {
  EXPECT_EQ(resolve("weir://9"), std::pair(2, 9));
  EXPECT_EQ(resolve("weir://9:1"), std::pair(2, int{second_of(9)}));
  EXPECT_EQ(resolve("localhost"), std::pair(2, 0));
  EXPECT_EQ(resolve("127.0.0.1", FI_SOURCE), std::pair(2, -1));
  for (const char* node : {"weir://1024", "weir://1:8", "weir://", "weir://1x", "1"})
    EXPECT_EQ(resolve(node), std::pair(-1, -1)) << node;
  EXPECT_EQ(resolve("weir://3", FI_SOURCE), std::pair(-1, -1)) << "that is another rank";

  fi_addr_t address = 0;
  ASSERT_EQ(fi_av_insertsvc(session.vector.get(), "weir://9", nullptr, &address, 0, nullptr), 1);
  ASSERT_EQ(fi_inject(ep, nullptr, 0, address), 0);
  EXPECT_EQ(nic.last<abi::Send>().peer, 9);
}

TEST_F(Endpoints, AMessageWaitsForTheEndpointThatItNames) {
  ASSERT_EQ(fi_recv(ep, nullptr, 0, nullptr, FI_ADDR_UNSPEC, nullptr), 0);
  ASSERT_EQ(fi_inject(ep, "a", 1, insert(second_of(7))), 0);
  EXPECT_TRUE(session.drain().empty());

  Session second(ScriptedNic::job_size);
  EXPECT_EQ(second.rank, second_of(ScriptedNic::self));
  char byte = 0;
  ASSERT_EQ(fi_recv(second.ep, &byte, 1, nullptr, 7, nullptr), 0);
  EXPECT_EQ(second.next().source, 7);
  EXPECT_EQ(byte, 'a');

  const fi_addr_t sender = insert(second_of(8));
  ASSERT_EQ(fi_inject(second.ep, nullptr, 0, 8), 0);
  EXPECT_TRUE(second.drain().empty());
  EXPECT_EQ(only().source, sender) << "reading one queue fills the others";
}

TEST_F(Endpoints, AProcessHasAsManyAsItIsTold) {
  std::vector<Owned<fid_ep>> others;
  const auto open = [&] {
    fid_ep* other = nullptr;
    const int result = fi_endpoint(session.domain.get(), session.info.get(), &other, nullptr);
    if (result == 0) others.emplace_back(other);
    return result;
  };
  for (std::size_t i = 1; i < session.info->domain_attr->ep_cnt; ++i) ASSERT_EQ(open(), 0);
  EXPECT_EQ(open(), -FI_ENOSPC);
  others.pop_back();
  *static_cast<std::uint32_t*>(session.info->src_addr) = second_of(ScriptedNic::self);
  EXPECT_EQ(open(), -FI_EADDRINUSE);
}

TEST_F(Endpoints, ANameThatWasInsertedTwiceIsKnownUntilBothAreRemoved) {
  fi_addr_t again = insert(7);
  ASSERT_EQ(fi_av_remove(session.vector.get(), &again, 1, 0), 0);
  ASSERT_EQ(fi_recv(ep, nullptr, 0, nullptr, FI_ADDR_UNSPEC, nullptr), 0);
  ASSERT_EQ(fi_inject(ep, nullptr, 0, at(7)), 0);
  EXPECT_EQ(only().source, at(7));
}

}  // namespace
}  // namespace weir::test
