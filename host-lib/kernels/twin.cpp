#include "host-lib/kernels/twin.hpp"

#include <dlfcn.h>

#include <cfenv>
#include <stdexcept>

namespace weir::host {
namespace {

class DefaultModes {
 public:
  DefaultModes() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultModes(const DefaultModes&) = delete;
  DefaultModes& operator=(const DefaultModes&) = delete;
  ~DefaultModes() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

const operators::TwinTable* load(const std::string& library) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const table = handle == nullptr ? nullptr : dlsym(handle, operators::twin_symbol);
  if (table == nullptr)
    throw std::invalid_argument(std::string("cannot load an operator's twin: ") + dlerror());
  return static_cast<const operators::TwinTable*>(table);
}

}  // namespace

Twin::Twin(const std::string& library) : table_(load(library)) {}

void Twin::combine(const std::byte* left, const std::byte* right, std::byte* result,
                   std::size_t bytes) const {
  const DefaultModes modes;
  table_->combine(left, right, result, bytes);
}

void Twin::widen(const void* values, std::size_t vectors, std::size_t count, std::byte* partials) const {
  const DefaultModes modes;
  table_->widen(static_cast<const std::byte*>(values), vectors, count, partials);
}

void Twin::narrow(const std::byte* partials, std::size_t count, void* values) const {
  const DefaultModes modes;
  table_->narrow(partials, count, static_cast<std::byte*>(values));
}

}  // namespace weir::host
