add_subdirectory(launch)

add_executable(weir bench.cpp bench_options.cpp bench_report.cpp bound.cpp command.cpp info.cpp info_choice.cpp
  debug_options.cpp machine.cpp main.cpp operators.cpp
  progress.cpp results_folder.cpp run.cpp run_options.cpp simulate.cpp summary.cpp
  traffic.cpp traffic_history.cpp traffic_options.cpp traffic_plots.cpp traffic_report.cpp waves.cpp)
target_link_libraries(weir PRIVATE weir_launch weir_traffic weir_topology weir_manager weir_platform weir_bench_parts
  CLI11::CLI11)
target_compile_definitions(weir PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 and JSON would triple the time to build it.
target_compile_options(weir PRIVATE -O0)
set_source_files_properties(traffic_history.cpp PROPERTIES COMPILE_OPTIONS -O2)  # but this hears of every packet
add_custom_command(TARGET weir POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink weir $<TARGET_FILE_DIR:weir>/mpiexec)

foreach(part plot profile compare report sweep hw)
  add_subdirectory(${part})
endforeach()
