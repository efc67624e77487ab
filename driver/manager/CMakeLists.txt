weir_library(weir_manager
  SOURCES distances.cpp group_manager.cpp installer.cpp inventory.cpp roster.cpp switch_tables.cpp
    tree_planner.cpp victims.cpp
  LINKS weir_hw fmt::fmt)
