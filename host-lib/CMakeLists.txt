weir_library(weir_host SOURCES choice.cpp collective.cpp)
