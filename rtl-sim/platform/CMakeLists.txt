# Names and quantities as users type them. It knows nothing of platforms, so any part may use it.
weir_library(weir_text SOURCES quantities.cpp words.cpp LINKS fmt::fmt)

weir_library(weir_platform
  SOURCES fields.cpp keys.cpp platform_json.cpp platform_toml.cpp presets.cpp resolve.cpp
  LINKS weir_hw weir_text nlohmann_json::nlohmann_json)
target_link_libraries(weir_platform PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(weir_platform PRIVATE -O0)  # read once a run; builds three times as fast
