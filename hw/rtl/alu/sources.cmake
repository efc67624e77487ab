set(alu_sources weir_alu_pkg.sv weir_alu_format_pkg.sv weir_alu_integer_pkg.sv weir_alu_order_pkg.sv
  weir_alu_float_pkg.sv weir_alu_product_pkg.sv weir_alu_multiplier.sv weir_alu.sv)
list(TRANSFORM alu_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(WEIR_ALU_SOURCES ${alu_sources} CACHE INTERNAL "The vector ALU, in compile order after weir_pkg.sv")
