weir_test(congestion_test SOURCES command_test.cpp oracle_test.cpp recovery_test.cpp targets_test.cpp
  LINKS weir_experiments weir_test_support NEEDS weir weir-bench)
target_compile_options(congestion_test PRIVATE -O0)  # the work is in the libraries and the program
