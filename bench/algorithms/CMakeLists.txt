# weir-algorithms measures what docs/algorithms.md promises. It runs weir-race, an MPI program, as any user would.
add_executable(weir-race EXCLUDE_FROM_ALL race/entrants.cpp race/main.cpp race/start_cost.cpp race/timing.cpp)
target_link_libraries(weir-race PRIVATE weir_host weir_mpi weir_driver)
set_target_properties(weir-race PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)

add_executable(weir-algorithms EXCLUDE_FROM_ALL figures.cpp main.cpp races.cpp ../peers/process.cpp
  ${PROJECT_SOURCE_DIR}/cli/launch/process_table.cpp)
target_link_libraries(weir-algorithms PRIVATE weir_text)
target_compile_options(weir-algorithms PRIVATE -O0)
add_dependencies(weir-algorithms weir weir-race)
