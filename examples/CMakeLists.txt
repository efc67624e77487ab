add_executable(cg cg/main.c cg/grid.c cg/matrix.c cg/solver.c)
target_link_libraries(cg PRIVATE weir_options weir_mpi m)
