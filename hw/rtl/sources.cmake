# sources.f lists the switch's files in compile order, after the generated weir_pkg.sv. `weir` reads it too.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/sources.f)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/sources.f sources)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(WEIR_RTL_SOURCES ${sources} CACHE INTERNAL "The switch")
list(FILTER sources INCLUDE REGEX "/rtl/alu/")
set(WEIR_ALU_SOURCES ${sources} CACHE INTERNAL "The vector ALU")
