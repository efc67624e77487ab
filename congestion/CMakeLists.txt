weir_library(weir_congestion
  SOURCES dcqcn.cpp fair_share.cpp hpcc.cpp maxmin.cpp maxmin_flow.cpp maxmin_tree.cpp oracle.cpp scheme.cpp
  LINKS weir_hw)
# Fused multiplications would round differently from machine to machine.
target_compile_options(weir_congestion PRIVATE -ffp-contract=off)
