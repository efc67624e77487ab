// One digit of an exact sum: the lower 255 bits are added, and the top bit is a flag. exact_sum.cpp says what
// they mean. The first cycle adds words of 64 bits, and the second passes on their carries.
module exact_sum #(
    localparam int unsigned Bits = 256,
    localparam int unsigned Latency = 2
) (
    input  logic            clk_i,
    input  logic            valid_i,
    input  logic [Bits-1:0] left_i,
    input  logic [Bits-1:0] right_i,
    output logic [Bits-1:0] result_o
);
  localparam int unsigned Words = Bits / 64;

  logic [Latency-1:1] valid_q;
  logic flag_q;
  logic [64:0] sums_q[Words];

  always_ff @(posedge clk_i) begin
    if (valid_q[1]) begin
      automatic logic carry = 1'b0;
      for (int w = 0; w < Words; w++) begin
        result_o[64*w+:64] <= sums_q[w][63:0] + 64'(carry);
        carry = sums_q[w][64] || (carry && sums_q[w][63:0] == '1);
      end
      result_o[Bits-1] <= flag_q;
    end

    valid_q <= valid_i;
    if (valid_i) begin
      for (int w = 0; w < Words; w++) sums_q[w] <= 65'(left_i[64*w+:64]) + 65'(right_i[64*w+:64]);
      flag_q <= left_i[Bits-1] || right_i[Bits-1];
    end
  end
endmodule
