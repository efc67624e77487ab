weir_library(weir_nic
  SOURCES check_command.cpp dma.cpp group.cpp lease.cpp messages.cpp nic.cpp operation.cpp
  LINKS weir_hw fmt::fmt)
