weir_library(weir_topology
  SOURCES channel_graph.cpp dragonfly.cpp fat_tree.cpp graph.cpp graph_routes.cpp outages.cpp placement.cpp text_file.cpp
    topology.cpp torus.cpp wiring.cpp
  LINKS weir_manager weir_platform)
