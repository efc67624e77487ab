// The library's one exported symbol, and its log.
#include <rdma/providers/fi_log.h>

#include <exception>
#include <new>

#include "driver/provider/fabric.hpp"
#include "driver/provider/info.hpp"

namespace weir::provider {
namespace {

int get_info(std::uint32_t version, const char* node, const char* service, std::uint64_t flags,
             const fi_info* hints, fi_info** info) {
  return guarded("fi_getinfo", [&] {
    if (version < FI_VERSION(1, 5)) return -FI_ENODATA;
    *info = describe({node, service, flags, hints});
    return *info != nullptr ? FI_SUCCESS : -FI_ENODATA;
  });
}

int open_fabric(fi_fabric_attr* /*attributes*/, fid_fabric** opened, void* context) {
  return guarded("fi_fabric", [&] {
    *opened = new Fabric(context);
    return FI_SUCCESS;
  });
}

fi_provider provider{.version = FI_VERSION(WEIR_VERSION_MAJOR, WEIR_VERSION_MINOR),
                     .name = provider_name,
                     .getinfo = get_info,
                     .fabric = open_fabric,
                     .cleanup = [] {}};

int warn(const char* call, int code, const char* reason) {
  if (fi_log_enabled(&provider, FI_LOG_WARN, FI_LOG_CORE) != 0) {
    fi_log(&provider, FI_LOG_WARN, FI_LOG_CORE, call, 0, "%s\n", reason);
  }
  return -code;
}

}  // namespace

int report_exception(const char* call) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return warn(call, failure.code, failure.reason);
  } catch (const std::bad_alloc&) {
    return warn(call, FI_ENOMEM, "out of memory");
  } catch (const std::exception& error) {
    return warn(call, FI_EOTHER, error.what());
  } catch (...) {
    return warn(call, FI_EOTHER, "unknown exception");
  }
}

}  // namespace weir::provider

extern "C" FI_EXT_INI {
  // libfabric skips a provider that is older than the API that its caller asks for.
  weir::provider::provider.fi_version = fi_version();
  return &weir::provider::provider;
}
