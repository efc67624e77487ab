weir_library(weir_reduction_reference SOURCES ../support/reduction_reference.cpp LINKS weir_hw)
