include(${PROJECT_SOURCE_DIR}/hw/rtl/sources.cmake)

weir_library(weir_reduction_reference SOURCES ../support/reduction_reference.cpp LINKS weir_hw)
weir_test(reduction_reference_test SOURCES reference_test.cpp LINKS weir_reduction_reference)

# The cases are compiled once, and linked with each configuration's model.
weir_library(weir_alu_cases OBJECT SOURCES alu_test.cpp operands.cpp scoreboard.cpp
  LINKS weir_reduction_reference GTest::gtest fmt::fmt)
target_compile_options(weir_alu_cases PRIVATE -O1)

foreach(configuration ${WEIR_CONFIGURATIONS})
  weir_verilate(weir_alu_${configuration} TOP weir_alu CONFIGURATION ${configuration}
    SOURCES ${WEIR_ALU_SOURCES} FLAGS --assert)
  weir_test(alu_${configuration}_test SOURCES model.cpp LINKS weir_alu_cases weir_alu_${configuration})
  target_compile_definitions(alu_${configuration}_test PRIVATE WEIR_ALU_CONFIGURATION="${configuration}")
endforeach()
