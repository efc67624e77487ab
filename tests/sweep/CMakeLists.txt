weir_library(weir-test-localhost MODULE SOURCES localhost.c)
weir_test(sweep_test SOURCES cluster.cpp parts_test.cpp slurm_test.cpp sweep_test.cpp LINKS weir_sweep weir_test_support
  NEEDS cg weir-bench weir-test-localhost)
target_compile_options(sweep_test PRIVATE -O0)  # it only starts programs
