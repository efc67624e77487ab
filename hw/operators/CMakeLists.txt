# The twins of the operators that come with Weir. `weir` compiles any other when it is first used.
# The linter needs each twin compiled alone too, and takes nothing but a header after -include.
add_custom_target(weir_twins)
set_source_files_properties(export_twin.cpp PROPERTIES COMPILE_OPTIONS "-include;twin.hpp")
foreach(name dd_sum exact_sum)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}.cpp ${folder}/twin.hpp SYMBOLIC)
  weir_library(weir-twin-${name} MODULE SOURCES ${name}/${name}.cpp export_twin.cpp)
  target_include_directories(weir-twin-${name} PRIVATE ${folder})
  target_compile_options(weir-twin-${name} PRIVATE -ffp-contract=off -fvisibility=hidden)
  add_dependencies(weir_twins weir-twin-${name})

  # By its digest `weir` knows whether a twin has been edited since this build.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}/${name}.cpp)
  file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}.cpp digest)
  set_property(TARGET weir_twins APPEND_STRING PROPERTY WEIR_DIGESTS ${digest})
endforeach()
