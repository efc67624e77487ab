weir_library(weir_area SOURCES estimate.cpp hierarchy.cpp netlist.cpp yosys.cpp
  LINKS weir_design weir_formats nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(weir_area PRIVATE -O1)
target_link_libraries(weir PRIVATE weir_area)

target_sources(weir PRIVATE area.cpp fitting.cpp hw.cpp show.cpp tailor.cpp)

target_sources(weir PRIVATE export.cpp export_files.cpp export_vectors.cpp)
target_link_libraries(weir PRIVATE weir_formats)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${WEIR_GENERATED_DIR}/LICENSE COPYONLY)
add_executable(weir-exercise export_exercise.cpp)
target_link_libraries(weir-exercise PRIVATE weir_options weir_hw weir_mpi weir_twin)
set_target_properties(weir-exercise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
