weir_library(weir_experiments SOURCES completion.cpp fairness.cpp incast.cpp witness.cpp
  LINKS weir_traffic weir_topology weir_congestion)
set_target_properties(weir_experiments PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(weir_experiments PRIVATE -O1)

add_executable(weir-congestion-bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(weir-congestion-bench PRIVATE weir_experiments)
target_compile_options(weir-congestion-bench PRIVATE -O0)
