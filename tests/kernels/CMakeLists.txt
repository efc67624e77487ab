weir_test(kernels_test SOURCES cases.cpp kernels_test.cpp ../alu/operands.cpp
  LINKS weir_kernels weir_reduction_reference)
