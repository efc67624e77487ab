weir_library(weir_time
  SOURCES activity.cpp channel.cpp host_port.cpp keeper.cpp keeper_steps.cpp wakeups.cpp
  LINKS weir_fabric weir_hw fmt::fmt)
