weir_library(weir_checker SOURCES checker.cpp meaning.cpp races.cpp LINKS weir_host)
weir_test(host_lib_test SOURCES choice_test.cpp planner_test.cpp proofs_test.cpp LINKS weir_checker)
