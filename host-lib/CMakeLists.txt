weir_library(weir_host SOURCES choice.cpp collective.cpp)

# Only Highway's headers are used; kernels/targets.cpp says why. Its debug checks would need its library.
pkg_check_modules(highway REQUIRED libhwy>=1.0.3)
weir_library(weir_kernels SOURCES kernels/reduce.cpp kernels/targets.cpp LINKS weir_hw)
target_include_directories(weir_kernels SYSTEM PRIVATE ${highway_INCLUDE_DIRS})
target_compile_definitions(weir_kernels PRIVATE HWY_IS_DEBUG_BUILD=0)
