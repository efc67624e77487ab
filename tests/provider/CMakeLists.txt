weir_library(weir_test_session SOURCES session.cpp LINKS PkgConfig::libfabric)

# The real provider on a scripted NIC, which the program exports in place of the driver's.
weir_test(provider_test
  SOURCES scripted_nic.cpp objects_test.cpp queue_test.cpp messages_test.cpp matching_test.cpp collectives_test.cpp
    endpoints_test.cpp rma_test.cpp
  LINKS weir_test_session weir_hw NEEDS weir_provider)
target_compile_definitions(provider_test PRIVATE WEIR_PROVIDER_PATH="$<TARGET_FILE_DIR:weir_provider>")
set_target_properties(provider_test PROPERTIES ENABLE_EXPORTS ON)

add_executable(provider_ranks provider_ranks.cpp message_scenarios.cpp collective_scenarios.cpp rma_scenarios.cpp)
target_link_libraries(provider_ranks PRIVATE weir_test_session)
target_compile_options(provider_ranks PRIVATE -O1)

weir_test(provider_run_test SOURCES simulated_test.cpp fabtests_test.cpp stock_mpi_test.cpp
  LINKS weir_test_support
  NEEDS fi_collective provider_ranks weir_provider weir_rtl_full)
