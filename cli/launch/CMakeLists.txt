weir_library(weir_launch
  SOURCES absences.cpp costs.cpp environment.cpp job.cpp journal.cpp pmi_server.cpp process_table.cpp
    processes.cpp signals.cpp stuck_report.cpp supervisor.cpp
  LINKS weir_time weir_host weir_manager fmt::fmt Threads::Threads)
add_dependencies(weir_launch weir_driver)
