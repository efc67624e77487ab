target_sources(weir PRIVATE sweep.cpp)
