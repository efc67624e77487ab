weir_library(weir-test-spoiler MODULE SOURCES spoiler.c LINKS weir_mpi)
weir_test(cli_test SOURCES bench_test.cpp engines_test.cpp run_test.cpp targets_test.cpp usage_test.cpp LINKS weir_test_support weir_bench_parts
  NEEDS cg weir-bench weir-test-spoiler weir_rtl_full)
target_compile_options(cli_test PRIVATE -O0)  # it only starts programs
