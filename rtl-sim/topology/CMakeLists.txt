weir_library(weir_topology
  SOURCES fat_tree.cpp topology.cpp wiring.cpp
  LINKS weir_manager)
