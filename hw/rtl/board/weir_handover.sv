// Carries one value at a time to another clock's domain. The value stands still while a toggle crosses.
module weir_handover #(
    parameter int unsigned Width = 1
) (
    input logic from_clk_i,
    input logic from_rst_ni,
    input logic valid_i,
    input logic [Width-1:0] data_i,
    output logic ready_o,

    input logic to_clk_i,
    input logic to_rst_ni,
    output logic valid_o,
    output logic [Width-1:0] data_o,
    input logic ready_i
);
  logic given_q, taken_q, given, taken;

  assign ready_o = given_q == taken;
  assign valid_o = given != taken_q;

  always_ff @(posedge from_clk_i) begin
    if (valid_i && ready_o) {given_q, data_o} <= {!given_q, data_i};
    if (!from_rst_ni) given_q <= 1'b0;
  end

  always_ff @(posedge to_clk_i) begin
    if (valid_o && ready_i) taken_q <= given;
    if (!to_rst_ni) taken_q <= 1'b0;
  end

  weir_synchroniser u_given (
      .clk_i  (to_clk_i),
      .value_i(given_q),
      .value_o(given)
  );

  weir_synchroniser u_taken (
      .clk_i  (from_clk_i),
      .value_i(taken_q),
      .value_o(taken)
  );
endmodule
