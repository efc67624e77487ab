weir_library(weir_platform
  SOURCES fields.cpp keys.cpp platform_json.cpp platform_toml.cpp presets.cpp quantities.cpp
    resolve.cpp words.cpp
  LINKS weir_hw fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(weir_platform PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(weir_platform PRIVATE -O0)  # read once a run; builds three times as fast
set_source_files_properties(quantities.cpp words.cpp PROPERTIES COMPILE_OPTIONS -O2)  # but these read flow files
