target_sources(weir PRIVATE compare.cpp comparison.cpp runner.cpp shared_input.cpp statistics.cpp table.cpp)
