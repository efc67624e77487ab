weir_library(weir_profile
  SOURCES analysis.cpp communicators.cpp database.cpp ending.cpp labels.cpp network_tables.cpp operation.cpp
    partial_file.cpp profiler.cpp recording.cpp tables.cpp text.cpp trace.cpp
  LINKS weir_launch weir_platform nlohmann_json::nlohmann_json SQLite::SQLite3)
set_source_files_properties(text.cpp PROPERTIES COMPILE_OPTIONS -O0)  # it is seldom called, and JSON is slow to optimise

target_sources(weir PRIVATE options.cpp)
target_link_libraries(weir PRIVATE weir_profile)
