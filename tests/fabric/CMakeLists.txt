weir_test(faulty_network_test SOURCES faulty_network_test.cpp LINKS weir_test_support NEEDS weir weir-bench cg)
weir_test(fabric_test
  SOURCES groups_test.cpp messages_test.cpp random_collectives_test.cpp rig.cpp rma_test.cpp scenario.cpp trial.cpp
  LINKS weir_fabric weir_topology weir_reduction_reference weir_test_files)
