// The NIC's statuses as libfabric's errors, and those in words.
#pragma once

#include <cstdio>

#include "driver/abi/descriptors.hpp"
#include "driver/provider/fi_ext_weir.h"

namespace weir::provider {

constexpr int error_of(abi::Status status) {
  switch (status) {
    case abi::Status::ok:
      return FI_SUCCESS;
    case abi::Status::no_entry:
      return FI_WEIR_NO_ENTRY;
    case abi::Status::no_window:
      return FI_WEIR_NO_WINDOW;
    case abi::Status::broken:
      return FI_WEIR_BROKEN;
    case abi::Status::mismatch:
      return FI_WEIR_MISMATCH;
    case abi::Status::fault:
      return FI_EFAULT;
    case abi::Status::denied:
      return FI_EACCES;
  }
  return FI_EOTHER;
}

inline const char* explain(int error) {
  switch (error) {
    case FI_WEIR_NO_ENTRY:
      return "a switch's group table is full";
    case FI_WEIR_NO_WINDOW:
      return "no stream window is free";
    case FI_WEIR_BROKEN:
      return "the group had a mismatch before";
    case FI_WEIR_MISMATCH:
      return "members disagreed on kind, root, length, operator or type";
    case FI_EFAULT:
      return "a buffer is not in the process's memory";
    case FI_EACCES:
      return "the target has no region with this key, these bytes and this right";
    default:
      return fi_strerror(error);
  }
}

// fi_cq_strerror and fi_eq_strerror.
template <class Queue>
const char* print_error(Queue* /*queue*/, int error, const void* /*data*/, char* text, std::size_t length) {
  if (text == nullptr || length == 0) return explain(error);
  std::snprintf(text, length, "%s", explain(error));
  return text;
}

}  // namespace weir::provider
