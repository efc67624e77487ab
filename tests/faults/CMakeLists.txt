add_executable(victim victim.cpp scribbler.cpp)
target_link_libraries(victim PRIVATE weir_options weir_hw weir_mpi)
target_compile_options(victim PRIVATE -O0 -g)  # for gdb

weir_test(faults_test SOURCES background.cpp debugging_test.cpp kills_test.cpp limits_test.cpp links_test.cpp
  scribbles_test.cpp LINKS weir_launch weir_test_support NEEDS victim)
target_compile_options(faults_test PRIVATE -O0)
