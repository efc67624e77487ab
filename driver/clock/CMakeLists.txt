# Preloaded into every process of a run. ../nic adds the queue pair.
weir_library(weir_driver SHARED
  SOURCES call_log.cpp compute_meter.cpp keeper_link.cpp libc_clocks.cpp libc_deadlines.cpp libc_sleeps.cpp
    libfabric_startup.cpp rank.cpp rank_clock.cpp recorder.cpp replayer.cpp
  LINKS weir_hw)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(weir_driver PROPERTIES OUTPUT_NAME weir-driver LINK_DEPENDS ${exports})
target_compile_options(weir_driver PRIVATE -ftls-model=initial-exec -fno-semantic-interposition -flto)

# It must not bring the system's libstdc++ into a program that needs a newer one. Binding at load time keeps the
# dynamic linker out of the first measured bursts.
target_link_options(weir_driver PRIVATE -flto=auto -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},--gc-sections,-z,defs,-z,now,-z,nodelete)
