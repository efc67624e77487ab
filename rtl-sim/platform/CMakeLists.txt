# Names and quantities as users type them. It knows nothing of platforms, so any part may use it.
weir_library(weir_text SOURCES file_text.cpp quantities.cpp words.cpp LINKS fmt::fmt)

foreach(name sharp1 sharp2 sharp3)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sharp/${name}.toml)
  file(READ sharp/${name}.toml text)
  string(APPEND sharp_presets "{\"${name}\", R\"toml(${text})toml\"},")
endforeach()
configure_file(sharp_presets.cpp.in sharp_presets.cpp @ONLY)

weir_library(weir_platform
  SOURCES fields.cpp keys.cpp platform.cpp platform_json.cpp platform_toml.cpp presets.cpp resolve.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/sharp_presets.cpp
  LINKS weir_design weir_hw weir_text nlohmann_json::nlohmann_json)
target_link_libraries(weir_platform PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(weir_platform PRIVATE -O0)  # read once a run; builds three times as fast
