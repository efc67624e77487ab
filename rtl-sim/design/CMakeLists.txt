weir_library(weir_design SOURCES cache.cpp custom_operator.cpp design.cpp design_text.cpp rtl.cpp tool.cpp twin.cpp
  LINKS weir_hw weir_text weir_twin)
add_dependencies(weir_design weir_twins)
target_link_libraries(weir_design PRIVATE weir_formats Boost::headers)
get_target_property(built_twins weir_twins WEIR_DIGESTS)
set_source_files_properties(custom_operator.cpp PROPERTIES COMPILE_DEFINITIONS WEIR_BUILT_TWINS="${built_twins}")
target_compile_options(weir_design PRIVATE -O0)
set_source_files_properties(cache.cpp PROPERTIES COMPILE_OPTIONS -O2)  # every run hashes the RTL
