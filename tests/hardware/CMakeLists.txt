weir_test(hardware_test SOURCES commands_test.cpp netlist_test.cpp LINKS weir_test_support weir_area NEEDS weir cg)
target_compile_options(hardware_test PRIVATE -O0)
