# libfabric loads every file on FI_PROVIDER_PATH whose name ends in fi.so.
weir_library(weir_provider MODULE
  SOURCES provider.cpp info.cpp fabric.cpp address_vector.cpp address_set.cpp completion_queue.cpp
    event_queue.cpp endpoint.cpp port.cpp sender.cpp receiver.cpp matcher.cpp message_calls.cpp
    collectives.cpp group.cpp layout.cpp collective_calls.cpp name.cpp counter.cpp poll_set.cpp exposure.cpp
    memory_region.cpp remote_access.cpp rma_calls.cpp
  LINKS weir_driver weir_hw Boost::headers PkgConfig::libfabric)
target_compile_definitions(weir_provider PRIVATE
  WEIR_VERSION_MAJOR=${PROJECT_VERSION_MAJOR} WEIR_VERSION_MINOR=${PROJECT_VERSION_MINOR})

# libfabric skips a library with an unresolved symbol in silence, so the linker must object to one.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(weir_provider PRIVATE LINKER:-z,defs LINKER:--version-script=${exports})
# libfabric unloads it at exit, and a program's leak checker would then blame what its statics point to.
target_link_options(weir_provider PRIVATE LINKER:-z,nodelete)
set_target_properties(weir_provider PROPERTIES OUTPUT_NAME weir-fi LINK_DEPENDS ${exports}
  CXX_VISIBILITY_PRESET hidden)
