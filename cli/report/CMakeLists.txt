target_sources(weir PRIVATE report.cpp)
