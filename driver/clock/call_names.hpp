// Numbers the calls that this process makes, and remembers their roles.
#pragma once

#include "driver/abi/bursts.hpp"
#include "driver/abi/roles.hpp"

namespace weir::driver {

struct CallName {
  std::string_view text;
  abi::CallId id = 0;
  abi::Role role = abi::Role::local;
  bool returns_request = false;  // of MPI's sends, receives and collectives
};

class CallNames {
 public:
  // `name` must stay where and what it is. The names that find no room share the last number.
  const CallName& find(const char* name) {
    Cached& cached = cache_[reinterpret_cast<std::uintptr_t>(name) * 0x9e3779b97f4a7c15 >> 57];
    if (cached.address != name) cached = {name, &search(name)};
    return *cached.name;
  }

 private:
  struct Cached {
    const char* address = nullptr;
    const CallName* name = nullptr;
  };

  const CallName& search(std::string_view text) {
    if (count_ + 2U >= names_.size()) text = "other calls";
    text = text.substr(0, abi::GapWriter::longest_name);
    for (abi::CallId id = 1; id <= count_; ++id) {
      if (names_[id].text == text) return names_[id];
    }
    ++count_;
    return names_[count_] = {text, count_, abi::role_of(text),
                             text.starts_with("MPI_I") || text.ends_with("_init")};
  }

  std::array<Cached, 128> cache_{};
  std::array<CallName, abi::most_call_names> names_{};
  abi::CallId count_ = 0;
};

}  // namespace weir::driver
