target_sources(weir_driver PRIVATE memcheck.cpp polling_loop.cpp queue_pair.cpp)
