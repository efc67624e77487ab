weir_library(weir_fuzz_targets SOURCES descriptors.cpp files.cpp script.cpp targets.cpp
  LINKS weir_time weir_traffic weir_test_files)
target_compile_options(weir_fuzz_targets PRIVATE -O0)  # the work is in the libraries

weir_test(fuzz_test SOURCES replay_test.cpp LINKS weir_fuzz_targets)
target_compile_options(fuzz_test PRIVATE -O0)

# It links only with WEIR_SANITIZE=fuzzer.
add_executable(weir-fuzz main.cpp mutator.cpp)
target_link_libraries(weir-fuzz PRIVATE weir_fuzz_targets -fsanitize=fuzzer)
