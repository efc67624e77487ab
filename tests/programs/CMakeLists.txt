weir_test(programs_test SOURCES installed_test.cpp loading_test.cpp LINKS weir_test_support NEEDS weir_mpi)
target_compile_options(programs_test PRIVATE -O0)
