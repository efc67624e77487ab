target_sources(weir_driver PRIVATE polling_loop.cpp queue_pair.cpp)
