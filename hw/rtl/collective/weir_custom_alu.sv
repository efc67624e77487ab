// The configuration's custom operators, beside a port's ALU: of each, as many lanes as fill a flit. A result
// takes its own operator's latency. weir_custom_lane is generated, and follows the package in weir_pkg.sv.
module weir_custom_alu
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic valid_i,
    input tag_t tag_i,
    input flit_t left_i,
    input flit_t right_i,

    output logic valid_o,
    output tag_t tag_o,
    output flit_t result_o
);
  logic [CustomOperators-1:0] done;
  flit_t results[CustomOperators];

  for (genvar c = 0; c < CustomOperators; c++) begin : g_operator
    localparam int unsigned Bits = 32'(CustomBits[c]);

    for (genvar lane = 0; lane < FlitBits / Bits; lane++) begin : g_lane
      weir_custom_lane #(
          .Place(c),
          .Bits (Bits)
      ) u_lane (
          .clk_i,
          .valid_i (valid_i && tag_i.op == custom_operator(c)),
          .left_i  (left_i[Bits*lane+:Bits]),
          .right_i (right_i[Bits*lane+:Bits]),
          .result_o(results[c][Bits*lane+:Bits])
      );
    end
  end

  weir_custom_delay #(
      .data_t(tag_t)
  ) u_tags (
      .clk_i,
      .rst_ni,
      .valid_i,
      .op_i(tag_i.op),
      .data_i(tag_i),
      .valid_o(done),
      .data_o(tag_o)
  );

  assign valid_o = done != '0;

  always_comb begin
    result_o = results[0];
    for (int c = 1; c < CustomOperators; c++) if (done[c]) result_o = results[c];
  end
endmodule
