add_executable(profiled profiled.c)
target_link_libraries(profiled PRIVATE weir_options weir_mpi)
target_compile_options(profiled PRIVATE -Wno-stringop-overflow)  # it misreads MPI_STATUSES_IGNORE

weir_test(profile_test SOURCES profile_test.cpp LINKS weir_test_support weir_profile NEEDS profiled)
target_compile_options(profile_test PRIVATE -O0)  # it only starts programs
