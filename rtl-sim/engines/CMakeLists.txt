include(${PROJECT_SOURCE_DIR}/hw/rtl/sources.cmake)

weir_library(weir_engines
  SOURCES build_model.cpp check_engine.cpp comparison.cpp describe.cpp load_switch_model.cpp recorder.cpp replay.cpp
    fast/fast_engine.cpp fast/group_table.cpp fast/router.cpp fast/scheduler.cpp fast/tracker.cpp
  LINKS weir_congestion weir_design weir_kernels fmt::fmt ${CMAKE_DL_LIBS})
set_source_files_properties(build_model.cpp PROPERTIES COMPILE_OPTIONS -O0)

# weir_switch_model(NAME CONFIGURATION name [SOURCES ...] [FLAGS ...]): target weir_rtl_NAME, a Verilated switch
# that the simulator can load.
function(weir_switch_model name)
  cmake_parse_arguments(arg "" CONFIGURATION "SOURCES;FLAGS" ${ARGN})
  set(engines ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  if(NOT arg_SOURCES)
    set(arg_SOURCES ${WEIR_RTL_SOURCES})
  endif()
  weir_verilate(weir_verilated_${name} TOP weir_switch CONFIGURATION ${arg_CONFIGURATION} SOURCES ${arg_SOURCES}
    FLAGS ${arg_FLAGS})
  set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/weir_verilated_${name}.verilated/cold.cpp
    APPEND PROPERTY COMPILE_OPTIONS -include ${engines}/untouched_memory.hpp)
  add_custom_command(OUTPUT ${name}_stamp.cpp DEPENDS ${arg_SOURCES} VERBATIM COMMAND ${CMAKE_COMMAND}
    "-DSOURCES=${arg_SOURCES}" -DOUT=${name}_stamp.cpp -P ${PROJECT_SOURCE_DIR}/cmake/StampModel.cmake)
  weir_library(weir_rtl_${name} MODULE
    SOURCES ${engines}/rtl_engine.cpp ${engines}/untouched_memory.cpp ${name}_stamp.cpp
    LINKS weir_verilated_${name})
  target_link_options(weir_rtl_${name} PRIVATE LINKER:--version-script=${engines}/exports.map LINKER:-z,defs)
  set_target_properties(weir_rtl_${name} PROPERTIES OUTPUT_NAME weir-rtl-${arg_CONFIGURATION})
endfunction()

# The linter cuts a file's name at a space, so it gets relative paths.
add_custom_target(weir_lint_rtl)
file(RELATIVE_PATH generated ${PROJECT_SOURCE_DIR} ${WEIR_GENERATED_DIR})
foreach(configuration ${WEIR_CONFIGURATIONS})
  weir_switch_model(${configuration} CONFIGURATION ${configuration})
  add_custom_target(weir_lint_rtl_${configuration} DEPENDS weir_generated_formats VERBATIM
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${VERILATOR_BIN} --lint-only -Wall --assert --top-module weir_board hw/rtl/waivers.vlt
      ${generated}/${configuration}/weir_pkg.sv -F hw/rtl/sources.f
      ${generated}/weir_board_pkg.sv -F hw/rtl/board/sources.f)
  add_dependencies(weir_lint_rtl weir_lint_rtl_${configuration})
endforeach()
