weir_library(weir_nic
  SOURCES check_command.cpp dma.cpp flows.cpp function.cpp group.cpp host_memory.cpp lease.cpp messages.cpp
    messages_rma.cpp nic.cpp operation.cpp regions.cpp transmitter.cpp
  LINKS weir_congestion weir_manager weir_platform fmt::fmt)
