// A queue in block RAM whose oldest entry is always on show, from the cycle after its push.
module weir_fifo #(
    parameter type data_t = logic,
    parameter int unsigned Depth = 2
) (
    input logic clk_i,
    input logic rst_ni,

    input logic  push_i,
    input data_t data_i,

    output logic  valid_o,
    output data_t data_o,
    input  logic  pop_i
);
  typedef logic [$clog2(Depth)-1:0] index_t;

  data_t entries[Depth];
  index_t head_q, tail_q;
  logic [$clog2(Depth+1)-1:0] count_q;

  function automatic index_t after(index_t index);
    return index == index_t'(Depth - 1) ? '0 : index + 1'b1;
  endfunction

  always_ff @(posedge clk_i) begin
    if (push_i || pop_i) begin
      automatic index_t head = pop_i ? after(head_q) : head_q;
      automatic logic drained = pop_i ? count_q == 1 : !valid_o;
      if (push_i) entries[tail_q] <= data_i;
      data_o <= push_i && (pop_i ? tail_q == after(head_q) : tail_q == head_q) ? data_i : entries[head];

      valid_o <= push_i || !drained;
      if (push_i != pop_i) count_q <= push_i ? count_q + 1'b1 : count_q - 1'b1;
      if (push_i) tail_q <= after(tail_q);
      head_q <= head;
      // An empty queue starts over, so a simulator touches little of a deep one.
      if (!push_i && drained) {head_q, tail_q} <= '0;
    end
    if (!rst_ni) {valid_o, head_q, tail_q, count_q} <= '0;
  end

`ifndef SYNTHESIS
  NeverOverflows :
  assert property (@(posedge clk_i) disable iff (!rst_ni) push_i |-> 32'(count_q) < Depth);
  NeverUnderflows :
  assert property (@(posedge clk_i) disable iff (!rst_ni) pop_i |-> valid_o);
`endif
endmodule
