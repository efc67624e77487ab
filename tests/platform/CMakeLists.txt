weir_test(platform_test SOURCES platform_test.cpp quantities_test.cpp LINKS weir_platform weir_test_files)
