# weir_mpich: MPICH with our shim, copied from the cache into include/ and lib/, and the compiler wrappers in bin/.
set(WEIR_MPI_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
set(WEIR_MPI_LIBRARY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libmpi.so.12)

set(netmod_dir ${PROJECT_SOURCE_DIR}/mpich-netmod)
file(GLOB mpich_inputs CONFIGURE_DEPENDS ${netmod_dir}/shim/*.[ch] ${netmod_dir}/patches/*.patch)
add_custom_command(
  OUTPUT ${WEIR_MPI_LIBRARY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libmpifort.so.12 ${WEIR_MPI_INCLUDE_DIR}/mpi.h
  DEPENDS ${netmod_dir}/build-mpich ${netmod_dir}/compile-mpich ${mpich_inputs}
  COMMAND ${netmod_dir}/build-mpich ${PROJECT_BINARY_DIR}
  COMMENT "Providing MPICH" USES_TERMINAL VERBATIM)
add_custom_target(weir_mpich DEPENDS ${WEIR_MPI_LIBRARY})

# `override` is the variable in which a user may name another compiler.
function(weir_compiler_wrapper names compiler override libraries)
  foreach(name ${names})
    configure_file(${netmod_dir}/compiler-wrapper.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY)
  endforeach()
endfunction()
weir_compiler_wrapper(mpicc gcc MPICH_CC -lmpi)
weir_compiler_wrapper("mpicxx;mpic++" g++ MPICH_CXX -lmpi)
# Programs that include mpif.h pass buffers of different types to one routine.
weir_compiler_wrapper("mpifort;mpif90;mpif77" "gfortran -fallow-argument-mismatch" MPICH_FC "-lmpifort -lmpi")
