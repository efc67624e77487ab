add_executable(cg cg/main.c cg/grid.c cg/matrix.c cg/solver.c)
target_link_libraries(cg PRIVATE weir_options weir_mpi m)

add_executable(fft fft/main.c fft/line.c fft/plane.c)
target_link_libraries(fft PRIVATE weir_options weir_mpi m)

add_executable(train train/main.c train/model.c)
target_link_libraries(train PRIVATE weir_options weir_mpi m)
target_compile_options(train PRIVATE -O3)  # for vectorised loops, as a real framework has

add_executable(sums sums/main.c)
target_link_libraries(sums PRIVATE weir_options weir_mpi m)

add_executable(fi_collective fi_collective/main.c)
target_link_libraries(fi_collective PRIVATE weir_options PkgConfig::libfabric m)
