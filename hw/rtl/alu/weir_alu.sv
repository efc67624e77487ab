// The vector ALU: combines two flits element by element, one pair a cycle. `result_o` holds the result
// AluLatency cycles after `valid_i`. docs/arithmetic.md gives the rules.
//
//   cycle  float sum                     minimum, maximum  product          the rest
//     1    order, scale_gaps             order             multiply_digits  combine
//     2    align_and_add, settle_nans    settle_nans       sum_digits
//     3    normal_distances                                shorten
//     4    round                                           round
//
// A result that is ready early travels on in `major`. For the simulator's sake a step computes only under
// its valid bit, in no_inline_task functions, of which Verilator emits one copy for all instances.
module weir_alu
  import weir_pkg::*;
(
    input  logic                clk_i,
    input  logic                rst_ni,
    input  logic                valid_i,
    input  operator_e           op_i,
    input  element_type_e       type_i,
    input  logic [FlitBits-1:0] left_i,
    input  logic [FlitBits-1:0] right_i,
    output logic [FlitBits-1:0] result_o
);
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;
  import weir_alu_integer_pkg::*;
  import weir_alu_order_pkg::*;
  import weir_alu_float_pkg::*;
  import weir_alu_product_pkg::*;

  alu_words_t left, right;
  assign left  = left_i;
  assign right = right_i;

  // A register's number is that of the cycle that writes it.
  logic [AluLatency-1:1] valid_q;
  operator_e op1_q, op2_q, op3_q;
  element_type_e type1_q, type2_q, type3_q;
  alu_words_t major1_q, major2_q, major3_q;
  alu_words_t minor1_q, sums2_q, significands3_q;
  distances_t [AluWords-1:0] gaps1_q, distances3_q;
  products_t [AluWords-1:0] products2_q;

  // What the configuration computes. These are indexed in place of calls to op_in and type_in, because
  // line coverage in Verilator 5.006 misses what lies under a call in a process's condition.
  localparam logic [15:0] Sums = Operators & 1 << OpSum;
  localparam logic [15:0] Extrema = Operators & AluExtrema;
  localparam logic [15:0] Located = Operators & AluLocated;
  localparam logic [15:0] Floats = Types & AluFloats;
  localparam logic HasProduct = Operators[OpProduct];

  always_ff @(posedge clk_i) begin : cycle4
    if (valid_q[3]) begin
      if (Floats[type3_q] && (Sums[op3_q] || (HasProduct && op3_q == OpProduct))) begin
        for (int w = 0; w < AluWords; w++) begin
          result_o[64*w+:64] <= round(type3_q, major3_q[w], significands3_q[w], distances3_q[w]);
        end
      end else begin
        result_o <= major3_q;
      end
    end
  end

  always_ff @(posedge clk_i) begin : cycle3
    if (valid_q[2]) begin
      op3_q <= op2_q;
      type3_q <= type2_q;
      if (HasProduct && op2_q == OpProduct) begin
        for (int w = 0; w < AluWords; w++) begin
          automatic alu_word_t major, significands;
          automatic distances_t distances;
          shorten(type2_q, products2_q[w], major, significands, distances);
          major3_q[w] <= major;
          significands3_q[w] <= significands;
          distances3_q[w] <= distances;
        end
      end else begin
        major3_q <= major2_q;
        if (Floats[type2_q] && Sums[op2_q]) begin
          significands3_q <= sums2_q;
          for (int w = 0; w < AluWords; w++) begin
            distances3_q[w] <= normal_distances(type2_q, major2_q[w], sums2_q[w]);
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin : cycle2
    if (valid_q[1]) begin
      op2_q <= op1_q;
      type2_q <= type1_q;
      major2_q <= major1_q;
      if (Floats[type1_q] && (Sums[op1_q] || Extrema[op1_q])) begin
        for (int w = 0; w < AluWords; w++) begin
          // The second word of a 16-byte pair is an index and padding.
          if (w % 2 == 0 || !(Located[op1_q] && AluBits64[type1_q])) begin
            major2_q[w] <= settle_nans(op1_q, type1_q, major1_q[w], minor1_q[w]);
          end
        end
      end
      if (Floats[type1_q] && Sums[op1_q]) begin
        for (int w = 0; w < AluWords; w++) begin
          sums2_q[w] <= align_and_add(type1_q, major1_q[w], minor1_q[w], gaps1_q[w]);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin : cycle1
    if (valid_i) begin
      op1_q <= op_i;
      type1_q <= type_i;
      if (Floats[type_i] && Sums[op_i]) begin
        for (int w = 0; w < AluWords; w++) begin
          gaps1_q[w] <= scale_gaps(type_i, left[w], right[w]);
        end
      end
      for (int w = 0; w < AluWords; w += 2) begin
        automatic alu_word_t unswapped[2] = '{left[w], left[w+1]};
        automatic alu_word_t swap[2] = '{0, 0};
        if (Extrema[op_i] || (Floats[type_i] && Sums[op_i])) begin
          for (int i = 0; i < 2; i++) swap[i] = right_leads(op_i, type_i, left[w+i], right[w+i]);
          if (Located[op_i]) begin
            automatic logic [1:0] leads = {swap[1][0], swap[0][0]};
            leads = right_pairs_lead(type_i, left[w+:2], right[w+:2], leads);
            for (int i = 0; i < 2; i++) swap[i] = {64{leads[i]}};
          end
        end else begin
          for (int i = 0; i < 2; i++) unswapped[i] = combine(op_i, type_i, left[w+i], right[w+i]);
        end
        for (int i = 0; i < 2; i++) begin
          major1_q[w+i] <= (right[w+i] & swap[i]) | (unswapped[i] & ~swap[i]);
          minor1_q[w+i] <= (left[w+i] & swap[i]) | (right[w+i] & ~swap[i]);
        end
        if (Located[op_i] && AluBits64[type_i]) major1_q[w+1][63:32] <= '0;
      end
    end
  end

  always_ff @(posedge clk_i) valid_q <= rst_ni ? {valid_q[AluLatency-2:1], valid_i} : '0;

  if (HasProduct) begin : gen_multiplier
    weir_alu_multiplier u_multiplier (
        .clk_i,
        .valid_i(valid_i && op_i == OpProduct),
        .type_i,
        .left_i,
        .right_i,
        .products_o(products2_q)
    );
  end else begin : gen_no_multiplier
    assign products2_q = '0;
  end

  if (FlitBits % 128 != 0) begin : gen_bad_width
    $error("FlitBits must be a multiple of 128, the widest element");
  end

`ifndef SYNTHESIS
  OperationIsBuilt :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && op_i != OpBitOr |-> Operators[op_i] && Types[type_i]);

  PairsHoldWideValues :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && AluLocated[op_i] |-> AluBits32[type_i] || AluBits64[type_i]);

  LogicTakesIntegers :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && op_i >= OpLogicalAnd && op_i != OpBitOr |-> !AluFloats[type_i]);
`endif
endmodule
