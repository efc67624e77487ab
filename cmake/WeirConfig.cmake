# find_package(Weir), from an installed Weir or a build tree. docs/install.md lists the targets.
get_filename_component(Weir_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Weir_PREFIX "${Weir_PREFIX}/../../.." ABSOLUTE)

if(NOT TARGET Weir::weir)
  add_executable(Weir::weir IMPORTED)
  set_target_properties(Weir::weir PROPERTIES IMPORTED_LOCATION "${Weir_PREFIX}/bin/weir")

  add_library(Weir::MPI SHARED IMPORTED)
  set_target_properties(Weir::MPI PROPERTIES IMPORTED_LOCATION "${Weir_PREFIX}/lib/libmpi.so.12"
    INTERFACE_INCLUDE_DIRECTORIES "${Weir_PREFIX}/include")

  add_library(Weir::MPI_Fortran SHARED IMPORTED)
  set_target_properties(Weir::MPI_Fortran PROPERTIES IMPORTED_LOCATION "${Weir_PREFIX}/lib/libmpifort.so.12"
    INTERFACE_LINK_LIBRARIES Weir::MPI
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-fallow-argument-mismatch>")

  # A program links libfabric, which loads the provider.
  add_library(Weir::provider INTERFACE IMPORTED)
  set_target_properties(Weir::provider PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Weir_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES fabric)
endif()
