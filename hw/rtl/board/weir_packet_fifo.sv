// A clock-crossing queue that shows a packet only when all of it is in, and then with no gap.
//
// The reader is told of packets, not of flits: that count rises by one at a time, as a Gray code must, and the
// writer can take back a packet that it has not finished.
module weir_packet_fifo
  import weir_switch_pkg::*;
#(
    parameter int unsigned Depth = 4,  // a power of two
    localparam type position_t = logic [$clog2(Depth):0]
) (
    input logic write_clk_i,
    input logic write_rst_ni,
    input logic write_i,
    input flit_t flit_i,
    input logic last_i,
    input logic discard_i,  // with write_i: forget this flit and the rest of its packet so far
    output position_t used_o,  // never too low

    input logic read_clk_i,
    input logic read_rst_ni,
    output logic valid_o,
    output flit_t flit_o,
    output logic last_o,
    input logic ready_i
);
  function automatic position_t to_gray(position_t count);
    return count ^ (count >> 1);
  endfunction

  function automatic position_t from_gray(position_t code);
    position_t count;
    for (int i = 0; i < $bits(position_t); i++) count[i] = ^(code >> i);
    return count;
  endfunction

  logic [$bits(flit_t):0] entries[Depth];

  position_t tail_q, finished_tail_q, finished_q, finished_code_q, freed_q, head_code;
  position_t head_q, head_code_q, started_q, finished_code;

  assign used_o = tail_q - freed_q;

  always_ff @(posedge write_clk_i) begin
    if (write_i) begin
      entries[tail_q[$clog2(Depth)-1:0]] <= {last_i, flit_i};
      tail_q <= discard_i ? finished_tail_q : tail_q + 1'b1;
      if (last_i && !discard_i) begin
        finished_tail_q <= tail_q + 1'b1;
        finished_q <= finished_q + 1'b1;
        finished_code_q <= to_gray(finished_q + 1'b1);
      end
    end
    freed_q <= from_gray(head_code);
    if (!write_rst_ni) {tail_q, finished_tail_q, finished_q, finished_code_q, freed_q} <= '0;
  end

  logic continues, reads;

  assign continues = valid_o && !last_o;
  assign reads = (!valid_o || ready_i) && (continues || to_gray(started_q) != finished_code);

  always_ff @(posedge read_clk_i) begin
    if (!valid_o || ready_i) valid_o <= reads;
    if (reads) begin
      {last_o, flit_o} <= entries[head_q[$clog2(Depth)-1:0]];
      head_q <= head_q + 1'b1;
      head_code_q <= to_gray(head_q + 1'b1);
      if (!continues) started_q <= started_q + 1'b1;
    end
    if (!read_rst_ni) {valid_o, head_q, head_code_q, started_q} <= '0;
  end

  weir_synchroniser #(
      .Width($bits(position_t))
  ) u_finished (
      .clk_i  (read_clk_i),
      .value_i(finished_code_q),
      .value_o(finished_code)
  );

  weir_synchroniser #(
      .Width($bits(position_t))
  ) u_head (
      .clk_i  (write_clk_i),
      .value_i(head_code_q),
      .value_o(head_code)
  );

`ifndef SYNTHESIS
  NeverOverflows :
  assert property (@(posedge write_clk_i) disable iff (!write_rst_ni) write_i |-> 32'(used_o) < Depth);
`endif
endmodule
