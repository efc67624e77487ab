# The twins of the operators that come with Weir. `weir` compiles any other when it is first used.
add_custom_target(weir_twins)
foreach(name dd_sum exact_sum)
  weir_library(weir-twin-${name} MODULE SOURCES export_twin.cpp)
  target_compile_options(weir-twin-${name} PRIVATE
    -ffp-contract=off -fvisibility=hidden -include ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}.cpp)
  add_dependencies(weir_twins weir-twin-${name})
endforeach()
