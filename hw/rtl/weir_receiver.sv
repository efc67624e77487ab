// Registers a port's incoming flits and says what each one is. Latency: one cycle.
module weir_receiver
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic  valid_i,
    input flit_t flit_i,

    output rx_e   kind_o,
    output flit_t flit_o
);
  flits_t remaining_q;

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      automatic link_header_t header = flit_i[$bits(link_header_t)-1:0];
      flit_o <= flit_i;
      if (remaining_q == '0) begin
        kind_o <= header.kind == PacketSegment ? RxSegmentHead : RxMessageHead;
        remaining_q <= header.flits;
      end else begin
        kind_o <= kind_o inside {RxMessageHead, RxMessageBody} ? RxMessageBody : RxSegmentBody;
        remaining_q <= remaining_q - 1'b1;
      end
    end else begin
      kind_o <= RxNothing;
    end
    if (!rst_ni) begin
      kind_o <= RxNothing;
      remaining_q <= '0;
    end
  end

`ifndef SYNTHESIS
  PacketHasNoGaps :
  assert property (@(posedge clk_i) disable iff (!rst_ni) remaining_q != '0 |-> valid_i);
`endif
endmodule
