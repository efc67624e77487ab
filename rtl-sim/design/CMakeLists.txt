weir_library(weir_design SOURCES cache.cpp custom_operator.cpp design.cpp design_text.cpp rtl.cpp tool.cpp twin.cpp
  LINKS weir_hw weir_text weir_twin)
add_dependencies(weir_design weir_twins)
target_link_libraries(weir_design PRIVATE weir_formats Boost::headers)

# By these digests it knows the twins that this build has compiled.
foreach(name dd_sum exact_sum)
  set(twin ${PROJECT_SOURCE_DIR}/hw/operators/${name}/${name}.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${twin})
  file(SHA1 ${twin} digest)
  string(APPEND built_twins ${digest})
endforeach()
set_source_files_properties(custom_operator.cpp PROPERTIES COMPILE_DEFINITIONS WEIR_BUILT_TWINS="${built_twins}")

target_compile_options(weir_design PRIVATE -O0)
set_source_files_properties(cache.cpp PROPERTIES COMPILE_OPTIONS -O2)  # every run hashes the RTL
