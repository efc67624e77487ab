// From the switch's pins to an AXI4-Stream of frames. Nothing can stall a packet that the switch has started, so
// the output is held between packets while the queue could not take another. The credits that the port's input
// gives back are added up, and the totals go out in frames of their own, ahead of the queue.
module weir_link_sender
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic valid_i,
    input flit_t flit_i,
    output logic hold_o,
    input logic credit_valid_i,
    input credit_t credit_i,

    input logic link_clk_i,
    input logic link_rst_ni,
    output logic tvalid_o,
    output flit_t tdata_o,
    output logic tlast_o,
    input logic tready_i
);
  logic [$clog2(FifoFlits):0] used;
  link_header_t header;
  flits_t remaining_q, remaining;
  totals_t totals_q;
  logic changed_q, can_tell;

  assign header = flit_i[$bits(link_header_t)-1:0];
  assign remaining = remaining_q == '0 ? header.flits : remaining_q - 1'b1;

  always_ff @(posedge clk_i) begin
    hold_o <= 32'(used) > FifoFlits - HoldFlits;
    if (valid_i) remaining_q <= remaining;
    if (credit_valid_i) totals_q[credit_i.vc] <= totals_q[credit_i.vc] + total_t'(credit_i.flits) + 1'b1;
    changed_q <= credit_valid_i || (changed_q && !can_tell);
    if (!rst_ni) {hold_o, remaining_q, totals_q, changed_q} <= '0;
  end

  logic shows, shows_last, has_totals, advances, sends_credits;
  flit_t shown;
  totals_t totals;

  weir_packet_fifo #(
      .Depth(FifoFlits)
  ) u_fifo (
      .write_clk_i(clk_i),
      .write_rst_ni(rst_ni),
      .write_i(valid_i),
      .flit_i,
      .last_i(remaining == '0),
      .discard_i(1'b0),
      .used_o(used),
      .read_clk_i(link_clk_i),
      .read_rst_ni(link_rst_ni),
      .valid_o(shows),
      .flit_o(shown),
      .last_o(shows_last),
      .ready_i(advances && !sends_credits)
  );

  weir_handover #(
      .Width($bits(totals_t))
  ) u_totals (
      .from_clk_i(clk_i),
      .from_rst_ni(rst_ni),
      .valid_i(changed_q),
      .data_i(totals_q),
      .ready_o(can_tell),
      .to_clk_i(link_clk_i),
      .to_rst_ni(link_rst_ni),
      .valid_o(has_totals),
      .data_o(totals),
      .ready_i(advances && sends_credits)
  );

  // On a busy link, a credit frame waits until a largest packet's worth of flits has gone since the last.
  flits_t turn_in_q;

  assign advances = !tvalid_o || tready_i;
  assign sends_credits = has_totals && (!tvalid_o || tlast_o) && (!shows || turn_in_q == '0);

  always_ff @(posedge link_clk_i) begin
    if (advances) begin
      automatic credit_frame_t frame = '{kind: '1, totals: 64'(totals), default: '0};
      tvalid_o <= shows || sends_credits;
      tdata_o  <= sends_credits ? flit_t'(frame) : shown;
      tlast_o  <= sends_credits || shows_last;
      if (sends_credits) turn_in_q <= flits_t'(PacketFlits);
      else if (turn_in_q != '0) turn_in_q <= turn_in_q - 1'b1;
    end
    if (!link_rst_ni) {tvalid_o, turn_in_q} <= '0;
  end
endmodule
