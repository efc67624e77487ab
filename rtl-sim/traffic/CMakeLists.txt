weir_library(weir_traffic
  SOURCES arrivals.cpp sizes.cpp collective_load.cpp costs.cpp destinations.cpp files.cpp flow_file.cpp flow_load.cpp goal_file.cpp
    goal_tokens.cpp hosts.cpp load.cpp matcher.cpp messenger.cpp pattern_loads.cpp run.cpp schedule_figures.cpp
    schedule_load.cpp times.cpp vectors.cpp
  LINKS weir_fabric weir_topology weir_platform weir_bench_parts)
# A fused multiply-add would make seeded traffic depend on the machine.
target_compile_options(weir_traffic PRIVATE -ffp-contract=off)
