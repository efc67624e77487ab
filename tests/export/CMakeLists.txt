weir_test(export_test SOURCES export_test.cpp replay_test.cpp waves_test.cpp
  LINKS weir_test_support weir_area weir_engines weir_manager NEEDS cg sums weir-bench weir-exercise)
target_compile_options(export_test PRIVATE -O0)  # it only starts programs
