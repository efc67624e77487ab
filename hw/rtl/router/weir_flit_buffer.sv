// A router input's buffer. Packets are chains of one-flit cells, so any mix of lengths and queues can fill it.
module weir_flit_buffer
  import weir_pkg::*;
  import weir_switch_pkg::*;
#(
    localparam type cell_t = logic [$clog2(BufferFlits)-1:0]
) (
    input logic clk_i,
    input logic rst_ni,

    input logic write_i,
    input flit_t flit_i,
    output cell_t write_cell_o,  // where the next flit goes

    // Reads and frees a packet, a flit a cycle. The first shows in the next cycle.
    input logic start_i,
    input cell_t first_cell_i,
    input flits_t flits_i,
    output flit_t flit_o,
    output flits_t remaining_o
);
  flit_t cells[BufferFlits];
  cell_t next_cell[BufferFlits];
  cell_t read_cell_q;

  // Freed cells wait in a ring. While it is empty, cells that were never used are handed out in order.
  cell_t freed[BufferFlits];
  cell_t freed_head_q, freed_tail_q, unused_q;

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      automatic logic  reuse = freed_head_q != freed_tail_q;
      automatic cell_t following = reuse ? freed[freed_head_q] : unused_q;
      cells[write_cell_o] <= flit_i;
      next_cell[write_cell_o] <= following;
      write_cell_o <= following;
      if (reuse) freed_head_q <= freed_head_q + 1'b1;
      else unused_q <= unused_q + 1'b1;
    end
    if (start_i || remaining_o != '0) begin
      automatic cell_t current = start_i ? first_cell_i : read_cell_q;
      flit_o <= cells[current];
      read_cell_q <= next_cell[current];
      remaining_o <= start_i ? flits_i : remaining_o - 1'b1;
      freed[freed_tail_q] <= current;
      freed_tail_q <= freed_tail_q + 1'b1;
    end
    if (!rst_ni) begin
      {write_cell_o, remaining_o, freed_head_q, freed_tail_q} <= '0;
      unused_q <= cell_t'(1);
    end
  end

`ifndef SYNTHESIS
  NeverOverflows :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      write_i |-> freed_head_q != freed_tail_q || unused_q != '0);
  OnePacketAtATime :
  assert property (@(posedge clk_i) disable iff (!rst_ni) start_i |-> remaining_o == '0);
`endif
endmodule
