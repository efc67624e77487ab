weir_library(weir_fabric
  SOURCES alarm.cpp fabric.cpp kernel.cpp management.cpp monitor.cpp packet_log.cpp
  LINKS weir_engines weir_manager weir_nic weir_platform PkgConfig::systemc)
if(NOT WEIR_SANITIZE MATCHES "fuzzer|thread")  # those run only the fast engine
  add_dependencies(weir_fabric weir_rtl_standard weir_rtl_tiny)
endif()
