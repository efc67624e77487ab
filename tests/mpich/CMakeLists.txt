# MPICH's own suite, through scripts/mpich-suite, which builds the programs as it needs them.
add_dependencies(weir_tests weir weir_mpi)

function(mpich_suite_test name pattern)
  add_test(NAME ${name}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/mpich-suite --build ${PROJECT_BINARY_DIR} "${pattern}" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 14400)
endfunction()

set(one_of_each attr/attrt group/grouptest topo/distgraph1 comm/comm_idup_nb datatype/sendrecvt2 part/multipart
  pt2pt/anyall coll/nonblocking2 coll/p_order rma/reqops "coll/bcast 4 arg=-type=MPI_INT arg=-count=512")
list(JOIN one_of_each "|" one_of_each)
mpich_suite_test(MpichSuite.OneOfEachFolder "^(${one_of_each}) " --compute none)

foreach(folder attr group topo comm datatype part pt2pt coll rma errhan info session errors)
  mpich_suite_test(FullMpichSuite.${folder} ^${folder}/)
endforeach()
mpich_suite_test(FullMpichSuite.coll_switch ^coll/ --compute none --collectives switch)
mpich_suite_test(FullMpichSuite.coll_host ^coll/ --compute none --collectives host)
mpich_suite_test(FullMpichSuite.coll_ppn4 ^coll/ --compute none --ppn 4)

# Some of their entries take up to 10 GB.
set_tests_properties(FullMpichSuite.datatype FullMpichSuite.pt2pt FullMpichSuite.rma PROPERTIES RESOURCE_LOCK memory)
