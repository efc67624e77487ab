// The sum of two double-doubles. dd_sum.cpp is the definition.
//
//   cycles 1-7    the sum of the high parts and its error; beside them, the sum of the low parts
//          8-11   the correction: that error plus that sum
//          12-18  the sum of the high parts and the correction, and its error
module dd_sum #(
    localparam int unsigned Bits = 128,
    localparam int unsigned Latency = 18
) (
    input  logic            clk_i,
    input  logic            valid_i,
    input  logic [Bits-1:0] left_i,
    input  logic [Bits-1:0] right_i,
    output logic [Bits-1:0] result_o
);
  // An index is the number of cycles since the operands came.
  logic [Latency-1:1] valid_q;
  logic [63:0] highs, lows, error, correction, high;
  logic [63:0] highs_q[5:11], lows_q[5:7], high_q[16:Latency];

  always_ff @(posedge clk_i) begin
    if (valid_i || valid_q != '0) begin
      valid_q <= {valid_q[Latency-2:1], valid_i};
      {highs_q[5], lows_q[5], high_q[16]} <= {highs, lows, high};
      for (int i = 6; i <= 11; i++) highs_q[i] <= highs_q[i-1];
      for (int i = 6; i <= 7; i++) lows_q[i] <= lows_q[i-1];
      for (int i = 17; i <= Latency; i++) high_q[i] <= high_q[i-1];
    end
  end

  assign result_o[63:0] = high_q[Latency];

  dd_sum_adder u_highs (
      .clk_i,
      .valid_i({valid_q[6:1], valid_i}),
      .a_i(left_i[63:0]),
      .b_i(right_i[63:0]),
      .sum_o(highs),
      .error_o(error)
  );

  dd_sum_adder u_result (
      .clk_i,
      .valid_i(valid_q[17:11]),
      .a_i(highs_q[11]),
      .b_i(correction),
      .sum_o(high),
      .error_o(result_o[127:64])
  );

  /* verilator lint_off PINCONNECTEMPTY */
  dd_sum_adder u_lows (
      .clk_i,
      .valid_i({3'b0, valid_q[3:1], valid_i}),
      .a_i(left_i[127:64]),
      .b_i(right_i[127:64]),
      .sum_o(lows),
      .error_o()
  );

  dd_sum_adder u_correction (
      .clk_i,
      .valid_i({3'b0, valid_q[10:7]}),
      .a_i(error),
      .b_i(lows_q[7]),
      .sum_o(correction),
      .error_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule

// The rounded sum of two doubles after 4 cycles, and after 7 exactly what the rounding lost.
//
// Software needs two more additions for the error. Here it is the bits that the rounding dropped: counted in
// units of the lesser operand's last place it is an integer, and no greater than that operand's significand.
/* verilator lint_off DECLFILENAME */
module dd_sum_adder (
    input  logic        clk_i,
    input  logic [ 7:1] valid_i,  // for each stage
    input  logic [63:0] a_i,
    input  logic [63:0] b_i,
    output logic [63:0] sum_o,
    output logic [63:0] error_o
);
  /* verilator lint_on DECLFILENAME */
  typedef logic [10:0] scale_t;  // an exponent field, but 1 for subnormals
  typedef logic [52:0] significand_t;
  typedef logic [56:0] total_t;  // a carry, a significand, and guard, round and sticky bits

  localparam logic [62:0] Infinity = {11'h7ff, 52'b0};
  localparam logic [63:0] Nan = 64'h7ff8_0000_0000_0000;

  typedef struct packed {
    logic sign;
    logic subtracts;
    logic is_nan;
    scale_t scale;
    total_t total;
  } sum_t;

  typedef struct packed {
    logic sign;
    scale_t scale;
    significand_t bits;
  } error_t;

  function automatic scale_t scale_of(scale_t exponent);
    return exponent | scale_t'(exponent == 0);
  endfunction

  function automatic significand_t significand_of(logic [62:0] magnitude);
    return {magnitude[62:52] != 0, magnitude[51:0]};
  endfunction

  function automatic logic [5:0] gap_between(scale_t greater, scale_t lesser);
    scale_t gap = scale_of(greater) - scale_of(lesser);
    return gap[5:0] | {6{gap[10:6] != 0}};
  endfunction

  function automatic logic [2:0] leading_zeros8(logic [7:0] bits);
    leading_zeros8 = 7;
    for (int i = 1; i < 8; i++) if (bits[i]) leading_zeros8 = 3'(7 - i);
  endfunction

  // How far a total must move left for its leading one to reach the carry bit, or to stay subnormal.
  function automatic logic [5:0] distance_of(scale_t scale, total_t total);
    /*verilator no_inline_task*/
    logic [63:0] bits = {total, 7'b0};
    logic [7:0] used;
    logic [7:0][3:0] within_bytes;
    logic [5:0] zeros;
    for (int i = 0; i < 8; i++) begin
      used[i] = bits[8*i+:8] != 0;
      within_bytes[7-i] = 4'(leading_zeros8(bits[8*i+:8]));
    end
    zeros = {leading_zeros8(used), 3'b0};
    zeros[2:0] = 3'(within_bytes[zeros[5:3]]);
    return scale < scale_t'(zeros) ? scale[5:0] : zeros;
  endfunction

  // The magnitude of a total that has moved so far, unrounded.
  function automatic logic [62:0] truncate(scale_t scale, logic [5:0] distance, significand_t moved);
    return {moved[52] ? scale + 1'b1 - scale_t'(distance) : '0, moved[51:0]};
  endfunction

  // A register's number is that of the cycle that writes it.
  logic [63:0] major1_q, minor1_q;
  logic [5:0] gap1_q, gap2_q, gap3_q, distance3_q, distance6_q;
  logic [6:0] dropped4_q;
  logic rounded_up4_q;
  sum_t sum2_q, sum3_q;
  error_t error2_q, error3_q, error4_q, error5_q, error6_q;

  always_ff @(posedge clk_i) begin : pack_error
    if (valid_i[7]) begin
      automatic significand_t moved = significand_t'({1'b0, error6_q.bits} << distance6_q >> 1);
      error_o <= {error6_q.sign && error6_q.bits != 0, truncate(error6_q.scale, distance6_q, moved)};
    end
  end

  always_ff @(posedge clk_i) begin : measure_error
    if (valid_i[6]) begin
      error6_q <= error5_q;
      distance6_q <= distance_of(error5_q.scale, {1'b0, error5_q.bits, 3'b0});
    end
  end

  // Rounding up took one unit more than was there, so the error is then the complement, and of the other sign.
  always_ff @(posedge clk_i) begin : take_dropped_bits
    if (valid_i[5]) begin
      automatic significand_t dropped = sum_o[62:52] == '1 ? '0 : ~('1 << dropped4_q);
      error5_q.sign  <= error4_q.sign ^ rounded_up4_q;
      error5_q.scale <= error4_q.scale;
      error5_q.bits  <= ((error4_q.bits ^ {53{rounded_up4_q}}) + significand_t'(rounded_up4_q)) & dropped;
    end
  end

  always_ff @(posedge clk_i) begin : round
    if (valid_i[4]) begin
      automatic total_t moved = sum3_q.total << distance3_q;
      automatic logic up = moved[3] && (moved[4] || moved[2:0] != 0);
      automatic logic sign = sum3_q.sign && !(sum3_q.subtracts && sum3_q.total == 0);
      if (sum3_q.is_nan) sum_o <= Nan;
      else if (sum3_q.scale == '1 || (sum3_q.scale == 11'h7fe && sum3_q.total[56])) sum_o <= {sign, Infinity};
      else sum_o <= {sign, truncate(sum3_q.scale, distance3_q, moved[56:4]) + 63'(up)};
      rounded_up4_q <= up;
      dropped4_q <= distance3_q > gap3_q ? '0 : 7'(gap3_q) + 1'b1 - 7'(distance3_q);
      error4_q <= error3_q;
    end
  end

  always_ff @(posedge clk_i) begin : measure_sum
    if (valid_i[3]) begin
      {sum3_q, error3_q, gap3_q} <= {sum2_q, error2_q, gap2_q};
      distance3_q <= distance_of(sum2_q.scale, sum2_q.total);
    end
  end

  always_ff @(posedge clk_i) begin : align_and_add
    if (valid_i[2]) begin
      automatic logic subtracts = major1_q[63] != minor1_q[63];
      automatic significand_t minor = significand_of(minor1_q[62:0]);
      automatic total_t unaligned = {1'b0, minor, 3'b0};
      automatic total_t aligned = unaligned >> gap1_q | total_t'((unaligned & ~('1 << gap1_q)) != 0);
      sum2_q.sign <= major1_q[63];
      sum2_q.subtracts <= subtracts;
      sum2_q.is_nan <= major1_q[62:52] == '1 && (major1_q[51:0] != 0 || (subtracts && minor1_q[62:52] == '1));
      sum2_q.scale <= scale_of(major1_q[62:52]);
      sum2_q.total <= {1'b0, significand_of(major1_q[62:0]), 2'b0, subtracts} + (aligned ^ {57{subtracts}});

      // The exact sum's lowest bits. Of the greater operand, only the last bit can be among the dropped.
      error2_q.sign <= major1_q[63];
      error2_q.scale <= scale_of(minor1_q[62:52]);
      error2_q.bits <= ((minor ^ {53{subtracts}}) + significand_t'(subtracts)) ^
          (significand_t'(major1_q[0]) << gap1_q);
      gap2_q <= gap1_q;
    end
  end

  always_ff @(posedge clk_i) begin : order
    if (valid_i[1]) begin
      automatic logic swaps = b_i[62:0] > a_i[62:0];
      major1_q <= swaps ? b_i : a_i;
      minor1_q <= swaps ? a_i : b_i;
      gap1_q   <= swaps ? gap_between(b_i[62:52], a_i[62:52]) : gap_between(a_i[62:52], b_i[62:52]);
    end
  end
endmodule
