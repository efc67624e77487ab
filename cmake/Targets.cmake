# Every target of ours links weir_options: includes are written from the project's root.
add_library(weir_options INTERFACE)
target_include_directories(weir_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(weir_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${WEIR_WERROR}>:-Werror>)

# weir_library(NAME [SHARED|MODULE] SOURCES ... [LINKS ...]): one part of Weir, static unless told otherwise.
function(weir_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
  if(NOT arg_UNPARSED_ARGUMENTS)
    set(arg_UNPARSED_ARGUMENTS STATIC)
  endif()
  add_library(${name} ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weir_options ${arg_LINKS})
  weir_sanitize(${name})
endfunction()
