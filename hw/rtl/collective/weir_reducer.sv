// A port's node in reduction trees: two operand multiplexers and an ALU. Latency: LevelCycles, or one
// more than that of a custom operator.
// An operand without a payload counts as zero, which is what collectives that only move data need.
module weir_reducer
  import weir_pkg::*;
  import weir_switch_pkg::*;
#(
    parameter int unsigned Port = 1
) (
    input logic clk_i,
    input logic rst_ni,

    // The plan holds from the next cycle until the next start.
    input logic start_i,
    input plan_t plan_i,

    input tap_tags_t tap_tags_i,
    input tap_flits_t tap_flits_i,

    output tag_t tag_o,
    output flit_t flit_o,

    // What a job that ends on this port gives: the ALU's flit or, if the port is its only source, the slot's.
    // The scheduler never lets the two overlap.
    output flit_t job_result_o
);
  localparam int unsigned LeftBits = $clog2(2 * Port);
  localparam int unsigned RightBits = ChildPorts - Port > 1 ? $clog2(ChildPorts - Port) : 1;

  assign job_result_o = tag_o.sources[Port] ? flit_o : tap_flits_i[Port];

  logic used_q;
  tap_t left_tap_q, right_tap_q;
  flit_t left_q, right_q;
  tag_t tags_q[LevelCycles];
  logic [LevelCycles-1:0] valid_q;

  // An old plan may point at taps that now serve another job, which does not list this port.
  tag_t left_tag, right_tag;
  logic has_left, has_right;
  assign left_tag  = tap_tags_i[left_tap_q];
  assign right_tag = tap_tags_i[right_tap_q];
  assign has_left  = used_q && left_tag.sources[Port];
  assign has_right = used_q && right_tag.sources[Port];

  logic alu_starts;
  tag_t alu_tag;
  flit_t alu_result;
  assign alu_starts = valid_q[0] && !is_custom(tags_q[0].op);

  always_ff @(posedge clk_i) begin
    if (start_i) {used_q, left_tap_q, right_tap_q} <= {plan_i.uses_alu, plan_i.left, plan_i.right};
    if (has_left || has_right) begin
      // The left half lies on lower ports. The right half is this port's slot, or ends in a higher port's ALU.
      automatic flit_t lefts[2*Port], rights[ChildPorts-Port];
      for (int p = 0; p < Port; p++) lefts[2*p] = tap_flits_i[p];
      for (int p = 0; p < Port; p++) lefts[2*p+1] = tap_flits_i[p == 0 ? 0 : Ports+p];
      for (int p = Port; p < ChildPorts; p++) rights[ChildPorts-1-p] = tap_flits_i[p == Port ? p : Ports+p];
      left_q  <= has_left ? lefts[LeftBits'({port_of(left_tap_q), is_alu(left_tap_q)})] : '0;
      right_q <= has_right ? rights[RightBits'(port_t'(ChildPorts - 1) - port_of(right_tap_q))] : '0;
    end
    if (has_left || has_right || valid_q != '0) begin
      valid_q   <= {valid_q[LevelCycles-2:1], alu_starts, has_left || has_right};
      tags_q[0] <= has_left ? left_tag : right_tag;
      for (int i = 1; i < LevelCycles; i++) tags_q[i] <= tags_q[i-1];
    end
    if (!rst_ni) {used_q, valid_q} <= '0;
  end

  assign alu_tag = valid_q[LevelCycles-1] ? tags_q[LevelCycles-1] : '0;

  weir_alu u_alu (
      .clk_i,
      .rst_ni,
      .valid_i(alu_starts),
      .op_i(tags_q[0].op),
      .type_i(tags_q[0].element_type),
      .left_i(left_q),
      .right_i(right_q),
      .result_o(alu_result)
  );

  if (CustomOperators == 0) begin : g_built_in
    assign tag_o  = alu_tag;
    assign flit_o = alu_result;
  end else begin : g_custom
    logic done;
    tag_t tag;
    flit_t result;

    weir_custom_alu u_custom (
        .clk_i,
        .rst_ni,
        .valid_i(valid_q[0]),
        .tag_i(tags_q[0]),
        .left_i(left_q),
        .right_i(right_q),
        .valid_o(done),
        .tag_o(tag),
        .result_o(result)
    );

    assign tag_o  = done ? tag : alu_tag;
    assign flit_o = done ? result : alu_result;
  end

`ifndef SYNTHESIS
  OperandsBelongTogether :
  assert property (@(posedge clk_i) disable iff (!rst_ni) has_left && has_right |-> left_tag == right_tag);
  PlanIsATreeOverSortedPorts :
  assert property (@(posedge clk_i) disable iff (!rst_ni) start_i && plan_i.uses_alu |->
      32'(port_of(plan_i.left)) < Port && (32'(plan_i.right) == Port || 32'(plan_i.right) > Ports + Port));
`endif
endmodule
