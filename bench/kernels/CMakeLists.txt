find_package(benchmark REQUIRED)

add_executable(weir-kernel-bench EXCLUDE_FROM_ALL main.cpp peer.cpp report.cpp)
target_link_libraries(weir-kernel-bench PRIVATE weir_kernels benchmark::benchmark fmt::fmt ${CMAKE_DL_LIBS})
set_source_files_properties(peer.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
# A peer's libmpich.so.12 must not resolve to Weir's own in lib/.
set_target_properties(weir-kernel-bench PROPERTIES SKIP_BUILD_RPATH ON)
