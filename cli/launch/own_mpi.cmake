target_sources(weir_launch PRIVATE own_mpi.cpp)

# It is preloaded into programs that have their own C++ runtime, so it keeps to a private one.
weir_library(weir_pmix SHARED SOURCES own_mpi_pmi.cpp own_mpi_pmix.cpp)
set_target_properties(weir_pmix PROPERTIES OUTPUT_NAME weir-pmix)
target_link_options(weir_pmix PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/own_mpi_pmix.map,--gc-sections,-z,defs)
add_dependencies(weir_launch weir_pmix)

# Only lib/driver is on the library path of a program that keeps its own MPI.
set(beside_driver $<TARGET_FILE_DIR:weir_pmix>/driver)
add_custom_command(TARGET weir_pmix POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${beside_driver}
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../libweir-pmix.so ${beside_driver}/libweir-pmix.so)
