// Two flip-flops into another clock's domain, for a value that changes by one bit at a time.
module weir_synchroniser #(
    parameter int unsigned Width = 1
) (
    input logic clk_i,
    input logic [Width-1:0] value_i,
    output logic [Width-1:0] value_o
);
  // An FPGA starts with these values, so a reset that crosses here is on from the first cycle.
  (* ASYNC_REG = "TRUE" *) logic [Width-1:0] first_q = '0, second_q = '0;

  assign value_o = second_q;

  always_ff @(posedge clk_i) {second_q, first_q} <= {first_q, value_i};
endmodule
