weir_library(weir_launch
  SOURCES absences.cpp costs.cpp debugger.cpp environment.cpp janitor.cpp job.cpp journal.cpp missing_ranks.cpp
    mpi_choice.cpp pmi_server.cpp process_table.cpp processes.cpp rank_command.cpp resources.cpp signals.cpp
    stuck_report.cpp supervisor.cpp
  LINKS weir_time weir_host weir_manager weir_platform fmt::fmt Threads::Threads)
add_dependencies(weir_launch weir_driver)
include(own_mpi.cmake)
