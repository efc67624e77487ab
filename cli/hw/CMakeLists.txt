weir_library(weir_area SOURCES estimate.cpp hierarchy.cpp netlist.cpp yosys.cpp
  LINKS weir_design weir_formats nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(weir_area PRIVATE -O1)
target_link_libraries(weir PRIVATE weir_area)

target_sources(weir PRIVATE area.cpp fitting.cpp hw.cpp show.cpp tailor.cpp)
