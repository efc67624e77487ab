# weir-speed runs bin/weir as any user would, so it links none of the simulator.
add_executable(weir-speed EXCLUDE_FROM_ALL booksim.cpp figures.cpp htsim.cpp interfaces.cpp main.cpp mpi_program.cpp
  process.cpp scale.cpp simgrid.cpp traffic.cpp workbench.cpp ${PROJECT_SOURCE_DIR}/cli/launch/process_table.cpp)
target_link_libraries(weir-speed PRIVATE weir_options CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(weir-speed PRIVATE WEIR_CALLS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/calls.c"
  WEIR_HABITS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/habits.c")
target_compile_options(weir-speed PRIVATE -O0)

# weir-speed compiles these with each simulator's own wrapper. This target holds them to our warnings and linter.
add_library(weir_speed_calls OBJECT EXCLUDE_FROM_ALL calls.c habits.c)
target_link_libraries(weir_speed_calls PRIVATE weir_options weir_mpi)
