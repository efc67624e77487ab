// A router input's buffer. Packets are chains of one-flit cells, so any mix of lengths and queues can fill it.
//
// It has two readers. With one, an input and an output that are both nearly always busy would hardly ever be free
// in the same cycle, and the flows between them could not have their fair rates.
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

    // A reader reads and frees a packet, a flit a cycle. The first shows in the next cycle.
    input readers_t start_i,
    input cell_t first_cell_i,
    input flits_t flits_i,
    output flit_t first_flit_o,
    output flit_t second_flit_o,
    output flits_t [Readers-1:0] remaining_o
);
  flit_t cells[BufferFlits];
  cell_t next_cell[BufferFlits];

  // Each reader's freed cells wait in a ring. While both are empty, cells never used are handed out in order.
  readers_t has_freed;
  cell_t [Readers-1:0] oldest_freed;
  cell_t unused_q;

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      automatic cell_t following = has_freed == '0 ? unused_q : oldest_freed[!has_freed[0]];
      cells[write_cell_o] <= flit_i;
      next_cell[write_cell_o] <= following;
      write_cell_o <= following;
      if (has_freed == '0) unused_q <= unused_q + 1'b1;
    end
    if (!rst_ni) begin
      write_cell_o <= '0;
      unused_q <= cell_t'(1);
    end
  end

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    cell_t freed[BufferFlits];
    cell_t read_cell_q, head_q, tail_q;
    flits_t remaining_q;
    flit_t flit_q;

    assign has_freed[r] = head_q != tail_q;
    assign oldest_freed[r] = freed[head_q];
    assign remaining_o[r] = remaining_q;

    always_ff @(posedge clk_i) begin
      if (write_i && has_freed[r] && (r == 0 || !has_freed[0])) head_q <= head_q + 1'b1;
      if (start_i[r] || remaining_q != '0) begin
        automatic cell_t current = start_i[r] ? first_cell_i : read_cell_q;
        flit_q <= cells[current];
        read_cell_q <= next_cell[current];
        remaining_q <= start_i[r] ? flits_i : remaining_q - 1'b1;
        freed[tail_q] <= current;
        tail_q <= tail_q + 1'b1;
      end
      if (!rst_ni) {remaining_q, head_q, tail_q} <= '0;
    end

`ifndef SYNTHESIS
    OnePacketAtATime :
    assert property (@(posedge clk_i) disable iff (!rst_ni) start_i[r] |-> remaining_q == '0);
`endif
  end

  assign first_flit_o  = g_reader[0].flit_q;
  assign second_flit_o = g_reader[1].flit_q;

`ifndef SYNTHESIS
  NeverOverflows :
  assert property (@(posedge clk_i) disable iff (!rst_ni) write_i |-> has_freed != '0 || unused_q != '0);
`endif
endmodule
