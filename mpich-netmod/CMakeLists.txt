include(${PROJECT_SOURCE_DIR}/cmake/Mpich.cmake)

# libmpi loads it by name. It calls MPICH only through a table, and takes just constants from mpi.h.
weir_library(weir_netmod MODULE
  SOURCES netmod/entries.cpp netmod/network.cpp netmod/messages.cpp netmod/layout.cpp netmod/packed.cpp
    netmod/call.cpp netmod/arithmetic.cpp netmod/group.cpp netmod/offload.cpp netmod/operation.cpp
    netmod/host_call.cpp netmod/collectives.cpp netmod/stuck.cpp netmod/communicator.cpp netmod/execution.cpp
    netmod/sharp.cpp netmod/staging.cpp netmod/custom_operator.cpp netmod/mpix.cpp netmod/widening.cpp
  LINKS weir_host weir_kernels weir_driver fmt::fmt PkgConfig::libfabric)
add_dependencies(weir_netmod weir_mpich)
target_include_directories(weir_netmod SYSTEM PRIVATE ${WEIR_MPI_INCLUDE_DIR})
target_link_options(weir_netmod PRIVATE LINKER:-z,defs,--exclude-libs,ALL)
set_target_properties(weir_netmod PROPERTIES OUTPUT_NAME weir-netmod CXX_VISIBILITY_PRESET hidden)

configure_file(include/mpix_weir.h ${WEIR_MPI_INCLUDE_DIR}/mpix_weir.h COPYONLY)

# Link it to build an MPI program. The source makes it a target that can be built by name.
add_library(weir_mpi INTERFACE shim/weir_interface.h)
add_dependencies(weir_mpi weir_mpich weir_netmod weir_provider weir_twins)
target_include_directories(weir_mpi SYSTEM INTERFACE ${WEIR_MPI_INCLUDE_DIR})
target_link_libraries(weir_mpi INTERFACE ${WEIR_MPI_LIBRARY})
