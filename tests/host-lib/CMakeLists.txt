weir_test(host_lib_test SOURCES choice_test.cpp LINKS weir_host)
