# A user's project, which a test configures against Weir's MPI.
cmake_minimum_required(VERSION 3.25)
project(Sum LANGUAGES C CXX Fortran)
find_package(MPI 4 REQUIRED)

add_executable(sum_c sum.c)
target_link_libraries(sum_c MPI::MPI_C)
add_executable(sum_fortran sum.f90)
target_link_libraries(sum_fortran MPI::MPI_Fortran)
