weir_library(weir_host
  SOURCES choice.cpp collective.cpp goal.cpp method.cpp planner.cpp plans.cpp problem.cpp rules.cpp
    algorithms/bundles.cpp algorithms/circulant.cpp algorithms/compose.cpp algorithms/dissemination.cpp
    algorithms/flat.cpp algorithms/lanes.cpp algorithms/leaders.cpp algorithms/multiplying.cpp
    algorithms/pairwise.cpp algorithms/rings.cpp algorithms/task.cpp algorithms/trees.cpp
    model/costs.cpp model/flat_times.cpp model/predict.cpp model/rounds.cpp model/search.cpp
    schedule/builder.cpp schedule/executor.cpp schedule/hazards.cpp
  LINKS weir_text)
# Or -fPIC keeps the executor's small functions from being inlined.
set_source_files_properties(schedule/executor.cpp PROPERTIES COMPILE_OPTIONS -fno-semantic-interposition)

weir_library(weir_twin SOURCES kernels/twin.cpp LINKS ${CMAKE_DL_LIBS})

# Only Highway's headers are used; kernels/targets.cpp says why. Its debug checks would need its library.
pkg_check_modules(highway REQUIRED libhwy>=1.0.3)
weir_library(weir_kernels SOURCES kernels/reduce.cpp kernels/targets.cpp LINKS weir_hw weir_twin)
target_include_directories(weir_kernels SYSTEM PRIVATE ${highway_INCLUDE_DIRS})
target_compile_definitions(weir_kernels PRIVATE HWY_IS_DEBUG_BUILD=0)
