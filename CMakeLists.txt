cmake_minimum_required(VERSION 3.25)
project(Weir VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Verilate.cmake)
include(cmake/Data.cmake)

add_subdirectory(hw)
add_subdirectory(driver)
add_subdirectory(congestion)
add_subdirectory(rtl-sim)
add_subdirectory(host-lib)
add_subdirectory(mpich-netmod)
add_subdirectory(cli)
add_subdirectory(examples)
add_subdirectory(bench)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)

include(cmake/Install.cmake)
include(cmake/Package.cmake)
