target_sources(weir PRIVATE hw.cpp show.cpp)
