#include "driver/nic/memcheck.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace weir::driver {

std::optional<Memcheck> Memcheck::if_running() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  if (preloaded == nullptr || std::strstr(preloaded, "vgpreload_memcheck") == nullptr) return std::nullopt;
  return Memcheck();
}

void Memcheck::expect(const abi::Command& command) {
  const auto add = [&](abi::Cookie cookie, std::uint64_t address, std::uint64_t length) {
    if (address != 0) buffers_.emplace(cookie, std::span(reinterpret_cast<std::byte*>(address), length));
  };
  if (const auto* fetch = std::get_if<abi::Fetch>(&command))
    add(fetch->cookie, fetch->address, fetch->length);
  if (const auto* read = std::get_if<abi::Read>(&command)) add(read->cookie, read->address, read->length);
  if (const auto* collective = std::get_if<abi::Collective>(&command))
    add(collective->cookie, collective->takes.address, collective->takes.length);
}

void Memcheck::notice(const abi::Event& event) {
  const auto* done = std::get_if<abi::Done>(&event);
  if (done == nullptr) return;
  const auto found = buffers_.extract(done->cookie);
  if (!found || done->status != abi::Status::ok) return;
  for (std::span<std::byte> left = found.mapped(); !left.empty();) {
    const iovec buffer{left.data(), left.size()};
    const ssize_t copied = process_vm_readv(getpid(), &buffer, 1, &buffer, 1, 0);
    if (copied <= 0) return;
    left = left.subspan(copied);
  }
}

}  // namespace weir::driver
