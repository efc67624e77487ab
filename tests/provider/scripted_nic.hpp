// A NIC for one process: it records commands, loops messages back, and delivers the events that a test
// queues. The test program exports QueuePair::open() and the calls of rank.h, so the real libweir-fi.so binds
// to these.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <map>

#include "driver/nic/queue_pair.hpp"
#include "hw/configuration.hpp"
#include "tests/provider/session.hpp"

namespace weir::test {

using Data = std::vector<std::uint8_t>;

class ScriptedNic final : public driver::QueuePair {
 public:
  static constexpr Rank self = 2, job_size = 1024;

  struct Posted {
    abi::Command command;
    Data bytes;
  };

  ScriptedNic();
  ~ScriptedNic() override;

  [[nodiscard]] Rank rank() const override { return self; }
  [[nodiscard]] Rank ranks() const override { return job_size; }
  [[nodiscard]] const hw::Configuration& switches() const override {
    return *hw::find_configuration(configuration);
  }
  bool post(const abi::Command& command, std::span<const Bytes> pieces) override;
  std::optional<driver::Delivery> poll() override;
  std::optional<driver::Delivery> wait(std::optional<Picoseconds> timeout) override;

  void raise(const abi::Event& event, Data bytes = {}) { events.emplace_back(event, std::move(bytes)); }

  template <class Command>
  [[nodiscard]] Command last() const {
    return std::get<Command>(posted.at(posted.size() - 1).command);
  }

  // A message sent to rank r comes back as if from rank r.
  std::vector<Posted> posted;
  std::deque<std::pair<abi::Event, Data>> events;
  std::string_view configuration = "standard";
  bool full = false;  // refuses Sends
  std::size_t polls = 0, waits = 0;
  std::size_t allocations = 0;  // by the provider, inside its calls
  Picoseconds now{};

 private:
  void loop_back(const abi::Command& command, const Data& bytes);
  std::optional<driver::Delivery> take();

  std::map<std::uint32_t, abi::Offer> offers_;
  std::uint32_t next_offer_ = 0;
  Data delivered_;
};

// Addresses differ from ranks here, so that a mix-up shows.
class ProviderTest : public testing::Test {
 protected:
  explicit ProviderTest(const SessionOptions& options = {.reversed = true})
      : session(ScriptedNic::job_size, options) {}

  [[nodiscard]] fi_addr_t at(Rank rank) const { return session.addresses.at(rank); }

  // The only completion that there is.
  Outcome only();

  ScriptedNic nic;
  Session session;
  fid_ep* ep = session.ep;
  fid_cq* queue = session.queue.get();
};

// A context that is only ever compared.
inline void* label(std::uintptr_t number) { return reinterpret_cast<void*>(number); }

}  // namespace weir::test
