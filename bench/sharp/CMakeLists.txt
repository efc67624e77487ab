# weir-sharp runs `weir bench` as any user would.
add_executable(weir-sharp EXCLUDE_FROM_ALL grid.cpp main.cpp measure.cpp table.cpp ../peers/process.cpp
  ${PROJECT_SOURCE_DIR}/cli/launch/process_table.cpp)
target_link_libraries(weir-sharp PRIVATE weir_text nlohmann_json::nlohmann_json)
target_compile_options(weir-sharp PRIVATE -O0)
add_dependencies(weir-sharp weir weir-bench)
