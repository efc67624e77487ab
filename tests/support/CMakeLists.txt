weir_library(weir_test_files SOURCES files.cpp)
target_compile_definitions(weir_test_files PRIVATE
  WEIR_BUILD_DIR="${PROJECT_BINARY_DIR}" WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# For tests that run programs. It brings bin/weir with it.
weir_library(weir_test_support SOURCES command.cpp LINKS weir_test_files nlohmann_json::nlohmann_json)
target_compile_options(weir_test_support PRIVATE -O0)
add_dependencies(weir_test_support weir)
