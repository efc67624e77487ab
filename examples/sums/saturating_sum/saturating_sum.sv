// The sum of two unsigned 32-bit counters, which stops at the greatest in place of wrapping.
module saturating_sum #(
    localparam int unsigned Bits = 32,
    localparam int unsigned Latency = 1
) (
    input  logic            clk_i,
    input  logic            valid_i,
    input  logic [Bits-1:0] left_i,
    input  logic [Bits-1:0] right_i,
    output logic [Bits-1:0] result_o
);
  logic [Bits:0] sum;
  assign sum = {1'b0, left_i} + {1'b0, right_i};

  always_ff @(posedge clk_i) if (valid_i) result_o <= sum[Bits] ? '1 : sum[Bits-1:0];
endmodule
