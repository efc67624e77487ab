weir_library(weir-example-spoiler MODULE SOURCES spoiler.c LINKS weir_mpi)
weir_test(examples_test SOURCES examples_test.cpp LINKS weir_test_support NEEDS fft train weir-example-spoiler)
target_compile_options(examples_test PRIVATE -O0)  # it only starts programs
