weir_library(weir_sweep
  SOURCES child.cpp dimension.cpp files.cpp folder.cpp grid.cpp manifest.cpp plots.cpp results.cpp runner.cpp slurm.cpp
    table.cpp
  LINKS weir_launch weir_platform weir_plot nlohmann_json::nlohmann_json)
target_compile_options(weir_sweep PRIVATE -O0)  # the runs take the time

target_sources(weir PRIVATE rehearsal.cpp sweep.cpp)
target_link_libraries(weir PRIVATE weir_sweep)
