weir_test(plot_test SOURCES plot_test.cpp LINKS weir_plot weir_test_support)
target_compile_options(plot_test PRIVATE -O0)
