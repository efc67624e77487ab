add_executable(reported reported.c)
target_link_libraries(reported PRIVATE weir_options weir_mpi)

weir_test(report_test SOURCES browser_test.cpp report_test.cpp sweeps_test.cpp LINKS weir_test_support
  NEEDS reported weir-bench)
target_compile_options(report_test PRIVATE -O0)  # it only starts programs
