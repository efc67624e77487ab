weir_library(weir_congestion SOURCES scheme.cpp LINKS weir_hw)
