weir_test(traffic_test
  SOURCES command_test.cpp engines_test.cpp files_test.cpp parts_test.cpp patterns_test.cpp schedules_test.cpp
  LINKS weir_traffic weir_test_support NEEDS weir_rtl_broken weir_rtl_full)
target_compile_definitions(traffic_test PRIVATE WEIR_BROKEN_SWITCH="$<TARGET_FILE:weir_rtl_broken>")
target_compile_options(traffic_test PRIVATE -O0)  # the work is in the library and the program
