# A user's project that finds an installed Weir.
cmake_minimum_required(VERSION 3.18)
project(Outside LANGUAGES C Fortran)
find_package(Weir 0.1 REQUIRED)

add_executable(sum_c ../sum.c)
target_link_libraries(sum_c Weir::MPI)
add_executable(sum_fortran ../sum.f90)
target_link_libraries(sum_fortran Weir::MPI_Fortran)
add_executable(provider provider.c)
target_link_libraries(provider Weir::provider)

enable_testing()
foreach(program sum_c sum_fortran)
  add_test(NAME ${program} COMMAND Weir::weir run -n 4 $<TARGET_FILE:${program}>)
  set_tests_properties(${program} PROPERTIES PASS_REGULAR_EXPRESSION "sum 6\n")
endforeach()
add_test(NAME provider COMMAND Weir::weir run --mpi none $<TARGET_FILE:provider>)
