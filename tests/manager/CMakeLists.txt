weir_test(manager_test
  SOURCES interleaving_test.cpp mock_management.cpp networks.cpp routes_test.cpp take_over_test.cpp
    topology_test.cpp trees_test.cpp
  LINKS weir_manager weir_nic weir_test_files weir_topology)

weir_test(window_protocol_test SOURCES spin_test.cpp LINKS weir_test_support)
