// The real ALU with a fault: the first element of every result is one too large.
module weir_alu
  import weir_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic valid_i,
    input operator_e op_i,
    input element_type_e type_i,
    input logic [FlitBits-1:0] left_i,
    input logic [FlitBits-1:0] right_i,
    output logic [FlitBits-1:0] result_o
);
  logic [FlitBits-1:0] sound_result;

  sound_alu u_alu (
      .*,
      .result_o(sound_result)
  );

  assign result_o = {sound_result[FlitBits-1:32], sound_result[31:0] + 1'b1};
endmodule
