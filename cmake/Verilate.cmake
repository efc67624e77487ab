# weir_verilate(NAME TOP module CONFIGURATION name SOURCES ... [FLAGS ...]): a static library with the Verilated
# class V<module>. Verilator runs at build time, because weir_pkg.sv is generated.
set(WEIR_VERILATOR_INCLUDES ${VERILATOR_ROOT}/include ${VERILATOR_ROOT}/include/vltstd)

add_library(weir_verilator_runtime STATIC ${VERILATOR_ROOT}/include/verilated.cpp
  ${VERILATOR_ROOT}/include/verilated_threads.cpp ${VERILATOR_ROOT}/include/verilated_cov.cpp)
target_include_directories(weir_verilator_runtime SYSTEM PUBLIC ${WEIR_VERILATOR_INCLUDES})
target_compile_definitions(weir_verilator_runtime PUBLIC VL_TIME_CONTEXT)
target_link_libraries(weir_verilator_runtime PUBLIC Threads::Threads)

function(weir_verilate name)
  cmake_parse_arguments(arg "" "TOP;CONFIGURATION" "SOURCES;FLAGS" ${ARGN})
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${name}.verilated)
  set(sources ${WEIR_GENERATED_DIR}/${arg_CONFIGURATION}/weir_pkg.sv ${arg_SOURCES})
  add_custom_command(OUTPUT ${out}/hot.cpp ${out}/cold.cpp ${out}/V${arg_TOP}.h
    DEPENDS weir_generated_formats ${sources} ${PROJECT_SOURCE_DIR}/cmake/GatherVerilated.cmake
      ${PROJECT_SOURCE_DIR}/cmake/verilator.f
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${out}
    COMMAND ${VERILATOR_BIN} -f ${PROJECT_SOURCE_DIR}/cmake/verilator.f
      --top-module ${arg_TOP} --Mdir ${out} ${arg_FLAGS} ${sources}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${out} -P ${PROJECT_SOURCE_DIR}/cmake/GatherVerilated.cmake
    COMMENT "Verilating ${name}" VERBATIM)
  add_library(${name} STATIC ${out}/hot.cpp ${out}/cold.cpp)
  if(CCACHE)
    set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "env;CCACHE_BASEDIR=${PROJECT_BINARY_DIR};${CCACHE}")
  endif()
  set_source_files_properties(${out}/cold.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_include_directories(${name} SYSTEM PUBLIC ${out} ${WEIR_GENERATED_DIR}/${arg_CONFIGURATION})
  target_compile_options(${name} PRIVATE -w -fvisibility=hidden)
  target_link_libraries(${name} PUBLIC weir_verilator_runtime weir_hw)
endfunction()
