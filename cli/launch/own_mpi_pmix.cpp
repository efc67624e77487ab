// libweir-pmix.so. Open MPI starts only through PMIx, and the launcher speaks PMI-1. So this is preloaded in
// front of the program's own libpmix: it answers the calls that would need a server, and leaves the rest to
// that library, which runs as if alone. A fence is then a wait that the time keeper knows of.
//
// The types and numbers are those of the PMIx standard's ABI.
#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "cli/launch/own_mpi_pmi.hpp"

namespace {

namespace pmi = weir::launch::pmi;

enum Status : int { success = 0, unreachable = -25, not_found = -46, not_supported = -47, failed = -49 };
enum class Type : std::uint16_t { boolean = 1, string = 3, uint16 = 13, uint32 = 14, real = 17, bytes = 27 };

constexpr std::uint32_t every_rank = UINT32_MAX - 1;
constexpr std::string_view job_name = "weir";

struct Process {
  std::array<char, 256> job;
  std::uint32_t rank;
};

struct Value {
  Type type;
  char* pointer;  // or a number, in its first bytes
  std::size_t size, rest;
};

// A value as PMI keeps it: its type, then its bytes.
std::string packed(Type type, const void* bytes, std::size_t size) {
  return static_cast<char>(type) + std::string(static_cast<const char*>(bytes), size);
}

template <class Number>
std::string packed(Number number) {
  return packed(sizeof number == 2 ? Type::uint16 : Type::uint32, &number, sizeof number);
}

std::string packed(const std::string& text) { return packed(Type::string, text.c_str(), text.size() + 1); }

bool is_indirect(Type type) { return type == Type::string || type == Type::bytes; }

// The caller frees it with libpmix's functions, which call free().
Value* unpacked(std::string_view bytes) {
  auto* value = static_cast<Value*>(std::calloc(1, sizeof(Value)));
  if (value == nullptr) throw std::bad_alloc();
  value->type = static_cast<Type>(bytes.front());
  bytes.remove_prefix(1);
  if (!is_indirect(value->type)) {
    std::memcpy(&value->pointer, bytes.data(), std::min(bytes.size(), sizeof(std::uint64_t)));
  } else if ((value->pointer = static_cast<char*>(std::malloc(bytes.size() + 1))) != nullptr) {
    value->size = bytes.copy(value->pointer, bytes.size());
  }
  return value;
}

std::string key_of(std::uint32_t rank, const char* key) { return std::to_string(rank) + ':' + key; }

// Each rank is alone on its node, so all its messages go through the provider.
std::optional<std::string> fact(std::string_view key, std::uint32_t rank) {
  const std::uint32_t ranks = pmi::number("PMI_SIZE");
  if (rank >= ranks) rank = pmi::number("PMI_RANK");
  if (key == "pmix.job.size" || key == "pmix.univ.size" || key == "pmix.max.size" || key == "pmix.num.nodes")
    return packed(ranks);
  if (key == "pmix.local.size" || key == "pmix.job.napps") return packed(std::uint32_t{1});
  if (key == "pmix.appnum") return packed(std::uint32_t{0});
  if (key == "pmix.lrank" || key == "pmix.nrank") return packed(std::uint16_t{0});
  if (key == "pmix.nodeid") return packed(rank);
  if (key == "pmix.lpeers") return packed(std::to_string(rank));
  return std::nullopt;
}

// The program's libpmix may have been opened privately, where RTLD_NEXT would not look.
template <class... Arguments>
int call_real(const char* name, Arguments... arguments) {
  void* const library = dlopen("libpmix.so.2", RTLD_NOW | RTLD_NOLOAD);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw std::runtime_error("the program has not loaded libpmix.so.2");
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class Body>
int guarded(Body body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir: PMIx: %s\n", error.what());
    return failed;
  }
}

int open_sessions = 0;

}  // namespace

extern "C" {

int PMIx_Init(Process* self, void* options, std::size_t count) {
  return guarded([&]() -> int {
    const int status = call_real("PMIx_Init", self, options, count);
    if (status != success && status != unreachable) return status;
    if (open_sessions++ == 0) pmi::start();
    if (self == nullptr) return success;
    *self = {.rank = pmi::number("PMI_RANK")};
    job_name.copy(self->job.data(), job_name.size());
    return success;
  });
}

int PMIx_Finalize(const void* options, std::size_t count) {
  return guarded([&] {
    if (open_sessions > 0 && --open_sessions == 0) pmi::finish();
    return call_real("PMIx_Finalize", options, count);
  });
}

int PMIx_Abort(int status, const char* /*message*/, Process* /*victims*/, std::size_t /*count*/) {
  return guarded([&] {
    pmi::abort_run(status);
    return success;
  });
}

int PMIx_Put(std::uint8_t /*scope*/, const char* key, Value* value) {
  return guarded([&] {
    const bool is_number = value->type >= Type::boolean && value->type <= Type::real;
    if (!is_number && !is_indirect(value->type)) return not_supported;
    std::string bytes = packed(value->type, &value->pointer, sizeof(std::uint64_t));
    if (value->type == Type::string)
      bytes = packed(std::string(value->pointer != nullptr ? value->pointer : ""));
    if (value->type == Type::bytes) bytes = packed(Type::bytes, value->pointer, value->size);
    pmi::put(key_of(pmi::number("PMI_RANK"), key), bytes);
    return success;
  });
}

int PMIx_Commit() { return success; }

int PMIx_Get(const Process* owner, const char* key, const void* options, std::size_t count, Value** value) {
  return guarded([&]() -> int {
    if (owner == nullptr || key == nullptr || owner->job.data() != job_name)
      return call_real("PMIx_Get", owner, key, options, count, value);
    std::optional<std::string> bytes = fact(key, owner->rank);
    if (!bytes && !std::string_view(key).starts_with("pmix.")) bytes = pmi::get(key_of(owner->rank, key));
    if (!bytes) return not_found;
    *value = unpacked(*bytes);
    return success;
  });
}

// PMI has only the barrier of all ranks.
int PMIx_Fence(const Process* members, std::size_t count, const void* /*options*/,
               std::size_t /*option_count*/) {
  return guarded([&] {
    if (count != 0 && members->rank != every_rank && count != pmi::number("PMI_SIZE")) return not_supported;
    pmi::barrier();
    return success;
  });
}

int PMIx_Fence_nb(const Process* members, std::size_t count, const void* options, std::size_t option_count,
                  void (*finished)(int, void*), void* context) {
  const int status = PMIx_Fence(members, count, options, option_count);
  if (status == success && finished != nullptr) finished(success, context);
  return status;
}
}
