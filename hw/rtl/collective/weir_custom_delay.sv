// Delays what goes with a custom operator by that operator's latency, and Extra cycles more. A built-in
// operator's never comes out. The scheduler sees to it that two never come out together.
module weir_custom_delay
  import weir_pkg::*;
  import weir_switch_pkg::*;
#(
    parameter type data_t = logic,
    parameter int unsigned Extra = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic valid_i,
    input operator_e op_i,
    input data_t data_i,

    output logic [CustomOperators-1:0] valid_o,  // by operator
    output data_t data_o
);
  data_t ends[CustomOperators];

  for (genvar c = 0; c < CustomOperators; c++) begin : g_operator
    localparam int unsigned Cycles = 32'(CustomLatencies[c]) + Extra;

    logic enters;
    logic [Cycles-1:0] valid_q;
    data_t data_q[Cycles];

    assign enters = valid_i && op_i == custom_operator(c);
    assign valid_o[c] = valid_q[Cycles-1];
    assign ends[c] = data_q[Cycles-1];

    always_ff @(posedge clk_i) begin
      if (enters || valid_q != '0) begin
        valid_q   <= Cycles'({valid_q, enters});
        data_q[0] <= data_i;
        for (int i = 1; i < Cycles; i++) data_q[i] <= data_q[i-1];
      end
      if (!rst_ni) valid_q <= '0;
    end
  end

  always_comb begin
    data_o = ends[0];
    for (int c = 1; c < CustomOperators; c++) if (valid_o[c]) data_o = ends[c];
  end

`ifndef SYNTHESIS
  OneComesOutAtATime :
  assert property (@(posedge clk_i) disable iff (!rst_ni) $onehot0(valid_o));
`endif
endmodule
