add_executable(mpi_cases cases/main.cpp cases/elements.cpp cases/trial.cpp cases/collectives.cpp
  cases/field_faults.cpp cases/groups.cpp cases/messages.cpp cases/one_sided.cpp cases/random.cpp cases/stuck.cpp
  cases/timing.cpp cases/choices.cpp cases/exchanges.cpp cases/standard.cpp)
target_link_libraries(mpi_cases PRIVATE weir_options weir_mpi)
target_compile_options(mpi_cases PRIVATE -O0)
set_source_files_properties(cases/collectives.cpp PROPERTIES COMPILE_OPTIONS -O2)  # one case needs a tail call

weir_test(mpi_test
  SOURCES run_case.cpp algorithms_test.cpp collectives_test.cpp field_faults_test.cpp messages_test.cpp timing_test.cpp
    toolchain_test.cpp explain_test.cpp standard_test.cpp
  LINKS weir_test_support fmt::fmt NEEDS mpi_cases weir-bench weir-algorithms weir_rtl_full)
