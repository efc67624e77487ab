#include "bench/kernels/peer.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace weir::bench {
namespace {

// What MPICH's binary interface and Open MPI's symbols call one operator or type.
struct Names {
  Handle mpich = 0;
  const char* open_mpi = nullptr;
};

// In the order of hw::Operator.
constexpr std::array<Names, 12> operators{{{0x58000003, "op_sum"},
                                           {0x58000004, "op_prod"},
                                           {0x58000002, "op_min"},
                                           {0x58000001, "op_max"},
                                           {0x5800000b, "op_minloc"},
                                           {0x5800000c, "op_maxloc"},
                                           {0x58000005, "op_land"},
                                           {0x58000007, "op_lor"},
                                           {0x58000009, "op_lxor"},
                                           {0x58000006, "op_band"},
                                           {0x58000008, "op_bor"},
                                           {0x5800000a, "op_bxor"}}};

struct TypeNames {
  Names alone;
  Names with_index;
};

// In the order of hw::ElementType.
constexpr std::array<TypeNames, 12> types{{
    {{0x4c000137, "int8_t"}},
    {{0x4c00013b, "uint8_t"}},
    {{0x4c000238, "int16_t"}},
    {{0x4c00023c, "uint16_t"}},
    {{0x4c000439, "int32_t"}, {0x4c000816, "2int"}},
    {{0x4c00043d, "uint32_t"}},
    {{0x4c00083a, "int64_t"}, {0x8c000002, "long_int"}},
    {{0x4c00083e, "uint64_t"}},
    {},
    {},
    {{0x4c00040a, "float"}, {0x8c000000, "float_int"}},
    {{0x4c00080b, "double"}, {0x8c000001, "double_int"}},
}};

// MPI_Reduce_local sends nothing, so no transport, daemon or search for devices and displays is wanted.
void keep_off_the_network() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self", 1);
  setenv("OMPI_MCA_osc", "sm", 1);
  setenv("OMPI_MCA_oob_tcp_if_include", "lo", 1);
  setenv("UCX_TLS", "self", 1);
  setenv("FI_PROVIDER", "shm", 1);
  setenv("HWLOC_PLUGINS_PATH", "", 1);
}

}  // namespace

template <typename Symbol>
Symbol* Peer::symbol(const std::string& name) const {
  void* address = dlsym(library_, name.c_str());
  if (address == nullptr)
    throw std::runtime_error(path_ + " is neither MPICH nor Open MPI: it has no " + name);
  return reinterpret_cast<Symbol*>(address);
}

Peer::Peer(const std::string& path) : path_(path) {
  keep_off_the_network();
  library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library_ == nullptr) throw std::runtime_error(dlerror());
  is_open_mpi_ = dlsym(library_, "ompi_mpi_op_sum") != nullptr;
  if (symbol<int(int*, char***)>("MPI_Init")(nullptr, nullptr) != 0) {
    throw std::runtime_error("MPI_Init of " + path + " failed");
  }

  std::array<char, 8192> text{};  // MPICH's MPI_MAX_LIBRARY_VERSION_STRING, the longer of the two
  int length = 0;
  symbol<int(char*, int*)>("MPI_Get_library_version")(text.data(), &length);
  const std::string description = text.data();
  const std::size_t version = std::min(description.find_first_of("0123456789"), description.size());
  name_ = (is_open_mpi_ ? "Open MPI " : "MPICH ") +
          description.substr(version, description.find_first_of(", \n", version) - version);
}

Peer::~Peer() { symbol<int()>("MPI_Finalize")(); }

std::optional<PeerReduction> Peer::find(hw::Operator op, hw::ElementType type) const {
  const TypeNames& choices = types.at(static_cast<std::size_t>(type));
  const Names& datatype = hw::is_located(op) ? choices.with_index : choices.alone;
  if (datatype.open_mpi == nullptr) return std::nullopt;

  const auto handle = [&](const Names& names) {
    return is_open_mpi_ ? reinterpret_cast<Handle>(symbol<void>(std::string("ompi_mpi_") + names.open_mpi))
                        : names.mpich;
  };
  return PeerReduction{symbol<int(const void*, void*, int, Handle, Handle)>("MPI_Reduce_local"),
                       handle(datatype), handle(operators.at(static_cast<std::size_t>(op)))};
}

}  // namespace weir::bench
