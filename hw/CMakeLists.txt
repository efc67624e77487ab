set(WEIR_CONFIGURATIONS standard full tiny CACHE INTERNAL "The switches of formats/configurations.toml")

weir_library(weir_formats SOURCES formats/description.cpp formats/emit_cpp.cpp formats/emit_systemverilog.cpp
  formats/board.cpp formats/emit_c.cpp formats/emit_markdown.cpp
  LINKS fmt::fmt tomlplusplus::tomlplusplus)
set_source_files_properties(formats/board.cpp formats/emit_c.cpp formats/emit_markdown.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_executable(weir-formats formats/main.cpp)
target_link_libraries(weir-formats PRIVATE weir_formats)
set_target_properties(weir-formats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(generated ${WEIR_GENERATED_DIR}/hw/formats.hpp ${WEIR_GENERATED_DIR}/formats.toml
  ${WEIR_GENERATED_DIR}/hw/leaf_values.hpp ${WEIR_GENERATED_DIR}/weir_board_pkg.sv)
foreach(configuration ${WEIR_CONFIGURATIONS})
  list(APPEND generated ${WEIR_GENERATED_DIR}/${configuration}/packing.hpp
    ${WEIR_GENERATED_DIR}/${configuration}/weir_pkg.sv)
endforeach()
set(descriptions ${CMAKE_CURRENT_SOURCE_DIR}/formats/formats.toml
  ${CMAKE_CURRENT_SOURCE_DIR}/formats/configurations.toml ${CMAKE_CURRENT_SOURCE_DIR}/formats/board.toml)
add_custom_command(OUTPUT ${generated} DEPENDS weir-formats ${descriptions}
  COMMAND weir-formats ${descriptions} ${WEIR_GENERATED_DIR})
add_custom_target(weir_generated_formats DEPENDS ${generated})

# The hardware as C++ sees it.
add_library(weir_hw INTERFACE)
target_include_directories(weir_hw SYSTEM INTERFACE ${WEIR_GENERATED_DIR})
add_dependencies(weir_hw weir_generated_formats)

add_subdirectory(operators)
