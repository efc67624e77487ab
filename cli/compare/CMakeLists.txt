target_sources(weir PRIVATE compare.cpp)
