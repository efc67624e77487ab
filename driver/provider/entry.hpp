// How libfabric's C calls reach C++ objects, and how failures find their way back.
#pragma once

#include <rdma/fabric.h>

#include <algorithm>
#include <array>
#include <functional>

#include "driver/clock/rank.h"

namespace weir::provider {

// A call that cannot be carried out. Outcomes that a correct caller meets are returned, not thrown.
struct Failure {
  int code;
  const char* reason;
};

inline void require(bool condition, int code, const char* reason) {
  if (!condition) throw Failure{code, reason};
}

// Logs the exception being handled, and gives its negative error code.
int report_exception(const char* call) noexcept;

// Runs a call as library time, and lets no exception out.
template <class Body>
auto guarded(const char* call, Body body) noexcept -> decltype(body()) {
  decltype(body()) result{};
  weir_rank_enter(call);
  try {
    result = body();
  } catch (...) {
    result = report_exception(call);
  }
  weir_rank_leave();
  return result;
}

// Every libfabric object starts with its fid, so a handle is either that or the object's own C struct.
template <class Type, class Handle>
Type& object_of(Handle* handle) {
  return *static_cast<Type*>(reinterpret_cast<typename Type::Handle*>(handle));
}

template <std::size_t Size>
struct CallName {
  constexpr CallName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
  std::array<char, Size> text{};
};

template <class Member, class Type>
Type subject_of(Member Type::*);
template <class Result, class Type, class... Arguments>
Type subject_of(Result (*)(Type&, Arguments...));

// A table entry that calls a method, or a function whose first parameter is the object. The
// signature is deduced from the entry that it is assigned to.
template <CallName Name, auto Function, class Result, class Handle, class... Arguments>
Result entry(Handle* handle, Arguments... arguments) {
  auto& object = object_of<decltype(subject_of(Function))>(handle);
  return guarded(Name.text.data(), [&]() -> Result { return std::invoke(Function, object, arguments...); });
}

// Becomes a table entry of any signature.
struct Unsupported {
  template <class Result, class... Arguments>
  using Function = Result (*)(Arguments...);

  template <class Result, class... Arguments>
  constexpr operator Function<Result, Arguments...>() const {
    return [](Arguments...) -> Result { return -FI_ENOSYS; };
  }
};

inline constexpr Unsupported unsupported;

}  // namespace weir::provider
