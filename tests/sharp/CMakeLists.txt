weir_test(sharp_test SOURCES sharp_test.cpp LINKS weir_test_support NEEDS compared weir-bench weir-sharp)
target_compile_options(sharp_test PRIVATE -O0)  # it only starts programs
