# Preloaded into every process of a run. ../nic adds the queue pair.
weir_library(weir_driver SHARED
  SOURCES call_log.cpp compute_meter.cpp keeper_link.cpp libc_clocks.cpp libc_deadlines.cpp libc_sleeps.cpp
    libfabric_startup.cpp rank.cpp rank_clock.cpp recorder.cpp replayer.cpp shared_files.cpp
  LINKS weir_hw)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(weir_driver PROPERTIES OUTPUT_NAME weir-driver LINK_DEPENDS ${exports})
target_compile_options(weir_driver PRIVATE -ftls-model=initial-exec -fno-semantic-interposition -flto)

# It must not bring the system's libstdc++ into a program that needs a newer one. Binding at load time keeps the
# dynamic linker out of the first measured bursts.
target_link_options(weir_driver PRIVATE -flto=auto -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},--gc-sections,-z,defs,-z,now,-z,nodelete)

# The library path of a program that keeps its own MPI: it has the driver, and no libmpi.
add_custom_command(TARGET weir_driver POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory $<TARGET_FILE_DIR:weir_driver>/driver
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../libweir-driver.so $<TARGET_FILE_DIR:weir_driver>/driver/libweir-driver.so)

weir_library(weir_loader MODULE SOURCES loader_hook.cpp)
set_target_properties(weir_loader PROPERTIES OUTPUT_NAME weir-loader)
target_compile_options(weir_loader PRIVATE -fno-builtin -fno-exceptions -fno-stack-protector -fno-sanitize=all)
target_link_options(weir_loader PRIVATE -nostdlib -fno-sanitize=all LINKER:-z,defs)

weir_library(weir_cxx_bindings MODULE SOURCES cxx_bindings.cpp)
set_target_properties(weir_cxx_bindings PROPERTIES OUTPUT_NAME weir-cxx-bindings)
target_link_options(weir_cxx_bindings PRIVATE LINKER:--as-needed)
add_dependencies(weir_driver weir_loader weir_cxx_bindings)

configure_file(valgrind.supp ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/weir-valgrind.supp COPYONLY)
