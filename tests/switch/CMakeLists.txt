# Every test loads these switches in place of lib/'s: their assertions are on and they power up with random state.
# `full` also counts the lines that it runs.
foreach(configuration ${WEIR_CONFIGURATIONS})
  set(flags --assert --x-initial unique)
  if(configuration STREQUAL full)
    list(APPEND flags --coverage-line)
  endif()
  weir_switch_model(checked_${configuration} CONFIGURATION ${configuration} FLAGS ${flags})
  target_sources(weir_rtl_checked_${configuration} PRIVATE checked_model.cpp)
  target_compile_options(weir_verilated_checked_${configuration} PRIVATE -O1)
  set_target_properties(weir_rtl_checked_${configuration} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WEIR_CHECKED_DIR})
  add_dependencies(weir_tests weir_rtl_checked_${configuration})
endforeach()

# A tiny switch whose ALU is wrapped in broken_alu.sv.
set(sound_alu ${WEIR_RTL_SOURCES})
list(FILTER sound_alu INCLUDE REGEX "/weir_alu\\.sv$")
add_custom_command(OUTPUT sound_alu.sv DEPENDS ${sound_alu} VERBATIM
  COMMAND sed "s/^module weir_alu$/module sound_alu/" ${sound_alu} > sound_alu.sv)
set(sources ${WEIR_RTL_SOURCES})
list(REMOVE_ITEM sources ${sound_alu})
weir_switch_model(broken CONFIGURATION tiny
  SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/sound_alu.sv ${CMAKE_CURRENT_SOURCE_DIR}/broken_alu.sv)
target_compile_options(weir_verilated_broken PRIVATE -O0)
set_target_properties(weir_rtl_broken PROPERTIES OUTPUT_NAME weir-rtl-broken LIBRARY_OUTPUT_DIRECTORY ${WEIR_CHECKED_DIR})

weir_test(switch_test SOURCES check_engine_test.cpp collective_unit_test.cpp fair_rate_test.cpp router_test.cpp
  testbench.cpp LINKS weir_engines weir_manager
  weir_reduction_reference)
weir_test(broken_alu_test SOURCES broken_alu_test.cpp LINKS weir_test_support NEEDS weir_rtl_broken)
target_compile_definitions(broken_alu_test PRIVATE WEIR_BROKEN_SWITCH="$<TARGET_FILE:weir_rtl_broken>")
