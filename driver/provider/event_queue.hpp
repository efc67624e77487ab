// The event queue. It holds the ends of joins and registrations, and what the program writes to it.
#pragma once

#include <deque>
#include <vector>

#include "driver/provider/fabric.hpp"
#include "driver/provider/port.hpp"

namespace weir::provider {

class EventQueue : public Object<fid_eq> {
 public:
  EventQueue(Fabric& fabric, const fi_eq_attr& attributes, void* context);

  ssize_t write(std::uint32_t kind, const void* entry, std::size_t length, std::uint64_t flags);
  ssize_t read(std::uint32_t* kind, void* entry, std::size_t length, int timeout, std::uint64_t flags);

 private:
  struct Event {
    std::uint32_t kind;
    std::vector<std::byte> entry;
  };

  Use<Fabric> fabric_;
  std::deque<Event> events_;
};

}  // namespace weir::provider
