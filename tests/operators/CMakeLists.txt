foreach(name dd_sum exact_sum)
  set(module ${PROJECT_SOURCE_DIR}/hw/operators/${name}/${name}.sv)
  weir_verilate(weir_verilated_${name} TOP ${name} CONFIGURATION tiny SOURCES ${module} FLAGS --x-initial unique)
  target_compile_options(weir_verilated_${name} PRIVATE -O1)
endforeach()

weir_test(operator_arithmetic_test SOURCES module_test.cpp twin_test.cpp
  LINKS weir_verilated_dd_sum weir_verilated_exact_sum weir_design weir_test_support)

add_executable(operator_cases cases.cpp)
target_link_libraries(operator_cases PRIVATE weir_options weir_mpi)
target_compile_options(operator_cases PRIVATE -O1)

weir_test(operators_test SOURCES folders_test.cpp recorded_test.cpp runs_test.cpp LINKS weir_design weir_test_support
  NEEDS operator_cases sums)
target_compile_options(operators_test PRIVATE -O0)
