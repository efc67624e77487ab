add_executable(compared compared.c)
target_link_libraries(compared PRIVATE weir_options weir_mpi Threads::Threads)

weir_test(compare_test
  SOURCES compare_test.cpp replay_test.cpp replayer_test.cpp ${PROJECT_SOURCE_DIR}/cli/compare/statistics.cpp
    ${PROJECT_SOURCE_DIR}/driver/clock/replayer.cpp
  LINKS weir_test_support weir_hw NEEDS compared train)
target_compile_options(compare_test PRIVATE -O0)  # it mostly starts programs
