include(${CMAKE_CURRENT_LIST_DIR}/alu/sources.cmake)

set(sources
  weir_switch_pkg.sv common/weir_fifo.sv weir_receiver.sv
  router/weir_flit_buffer.sv router/weir_router_input.sv router/weir_fair_rate.sv
  router/weir_output.sv router/weir_router.sv
  collective/weir_tracker.sv collective/weir_scheduler.sv collective/weir_slot_memory.sv
  collective/weir_reducer.sv collective/weir_segment_queue.sv collective/weir_collective_unit.sv
  weir_switch.sv)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(WEIR_RTL_SOURCES ${WEIR_ALU_SOURCES} ${sources} CACHE INTERNAL
  "The switch, in compile order, after the generated weir_pkg.sv")
