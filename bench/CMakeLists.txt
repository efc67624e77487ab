# What the benchmark is made of, apart from MPI.
weir_library(weir_bench_parts SOURCES buffers.cpp layout.cpp plan.cpp reference.cpp
  LINKS weir_hw fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(plan.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(weir-bench agreement.cpp call.cpp main.cpp stopwatch.cpp)
target_link_libraries(weir-bench PRIVATE weir_bench_parts weir_mpi weir_driver)
set_target_properties(weir-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)

add_subdirectory(algorithms)
add_subdirectory(congestion)
add_subdirectory(kernels)
add_subdirectory(peers)
add_subdirectory(sharp)
