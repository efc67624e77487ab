find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(WEIR_CHECKED_DIR ${PROJECT_BINARY_DIR}/tests/lib)
add_custom_target(weir_tests)
add_dependencies(weir_tests weir-kernel-bench weir-congestion-bench weir-speed weir_speed_calls)  # only so that they keep compiling

# weir_test(NAME SOURCES ... [LINKS ...] [NEEDS targets...]): a GoogleTest program.
# Each case runs in a process of its own, as SystemC requires. Suites named Full* run only under `scripts/test --full`.
function(weir_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS;NEEDS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE weir_options GTest::gmock_main ${arg_LINKS})
  target_compile_options(${name} PRIVATE -O1)
  add_dependencies(weir_tests ${name})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${name} TIMEOUT 1200 ENVIRONMENT "RC_PARAMS=seed=1"
      ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:${WEIR_CHECKED_DIR}")
endfunction()

foreach(part support alu switch manager fabric platform time provider host-lib kernels mpi cli traffic
    congestion plot profile compare report sweep sharp examples faults fuzz operators hardware export programs mpich install
    manual)
  add_subdirectory(${part})
endforeach()
