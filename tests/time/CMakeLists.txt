add_executable(time_rank rank/clocks.cpp rank/endings.cpp rank/main.cpp rank/messages.cpp rank/polling.cpp)
target_link_libraries(time_rank PRIVATE weir_driver Threads::Threads)
target_compile_options(time_rank PRIVATE -O1)

weir_test(time_test SOURCES clock_test.cpp keeper_test.cpp launch_test.cpp noise_test.cpp ring_test.cpp scenario.cpp
  LINKS weir_launch weir_test_support NEEDS time_rank)

# The driver's sources, less those that replace the C library's functions.
set(driver_sources clock/call_log.cpp clock/compute_meter.cpp clock/keeper_link.cpp clock/rank_clock.cpp clock/recorder.cpp
  clock/replayer.cpp nic/memcheck.cpp nic/polling_loop.cpp nic/queue_pair.cpp)
list(TRANSFORM driver_sources PREPEND ${PROJECT_SOURCE_DIR}/driver/)
weir_test(threads_test SOURCES threads_test.cpp ${driver_sources} ${PROJECT_SOURCE_DIR}/cli/launch/journal.cpp
  LINKS weir_time weir_topology Threads::Threads)
target_link_options(threads_test PRIVATE LINKER:--wrap=mmap)
target_compile_options(threads_test PRIVATE -O0)
weir_sanitize(threads_test)

# These only start programs and compare numbers.
set_source_files_properties(clock_test.cpp keeper_test.cpp launch_test.cpp noise_test.cpp scenario.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
