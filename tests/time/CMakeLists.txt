add_executable(time_rank rank/clocks.cpp rank/endings.cpp rank/main.cpp rank/messages.cpp rank/polling.cpp)
target_link_libraries(time_rank PRIVATE weir_driver Threads::Threads)
target_compile_options(time_rank PRIVATE -O1)

weir_test(time_test SOURCES clock_test.cpp keeper_test.cpp launch_test.cpp noise_test.cpp ring_test.cpp scenario.cpp
  LINKS weir_launch weir_test_support NEEDS time_rank)
# These only start programs and compare numbers.
set_source_files_properties(clock_test.cpp keeper_test.cpp launch_test.cpp noise_test.cpp scenario.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
