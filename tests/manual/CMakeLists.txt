set(run_page ${CMAKE_CURRENT_SOURCE_DIR}/run-page ${PROJECT_BINARY_DIR})
file(GLOB tutorials CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/tutorials/*.md)
foreach(page ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/operators.md
    ${PROJECT_SOURCE_DIR}/docs/hardware.md ${PROJECT_SOURCE_DIR}/docs/export.md ${tutorials})
  cmake_path(GET page STEM name)
  add_test(NAME Manual.${name} COMMAND ${run_page} ${page} quick)
  add_test(NAME FullManual.${name} COMMAND ${run_page} ${page} full)
endforeach()

add_test(NAME Manual.EveryHelpHasAnExample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/walk-help $<TARGET_FILE:weir>)
add_test(NAME FullManual.LinksLeadSomewhere COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/follow-links ${PROJECT_SOURCE_DIR})
