// From an AXI4-Stream of frames to the switch's pins. A frame reaches the switch only if it is undamaged and as
// long as its header says. Credit frames end here, and become the credits that the switch's output expects.
module weir_link_receiver
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_link_pkg::*;
(
    input logic link_clk_i,
    input logic link_rst_ni,
    input logic tvalid_i,
    input flit_t tdata_i,
    input logic tlast_i,
    input logic tuser_i,  // in any beat: the frame is damaged
    output logic tready_o,

    input logic clk_i,
    input logic rst_ni,
    output logic valid_o,
    output flit_t flit_o,
    output logic credit_valid_o,
    output credit_t credit_o,
    output faults_t faults_o  // each for a cycle, some time after the fault
);
  logic [$clog2(FifoFlits):0] used;
  link_header_t header;
  logic in_frame_q, skipping_q, takes, is_bad;
  flits_t remaining_q, remaining;
  faults_t faults, faults_q, reported;
  logic can_report, has_report;

  assign header = tdata_i[$bits(link_header_t)-1:0];
  assign remaining = in_frame_q ? remaining_q : header.flits;
  assign takes = tvalid_i && tready_o;
  assign is_bad = tuser_i || tlast_i != (remaining == '0) || 32'(remaining) > PacketFlits;
  assign faults = '{stalled: tvalid_i && !tready_o, dropped: takes && !skipping_q && is_bad};

  always_ff @(posedge link_clk_i) begin
    tready_o <= 32'(used) < FifoFlits - 1;
    if (takes) begin
      in_frame_q  <= !tlast_i;
      skipping_q  <= !tlast_i && (skipping_q || is_bad);
      remaining_q <= remaining - 1'b1;
    end
    faults_q <= can_report ? faults : faults_q | faults;
    if (!link_rst_ni) {tready_o, in_frame_q, skipping_q, faults_q} <= '0;
  end

  logic shows, shows_last, in_packet_q, shows_credits;

  weir_packet_fifo #(
      .Depth(FifoFlits)
  ) u_fifo (
      .write_clk_i(link_clk_i),
      .write_rst_ni(link_rst_ni),
      .write_i(takes && !skipping_q),
      .flit_i(tdata_i),
      .last_i(tlast_i),
      .discard_i(is_bad),
      .used_o(used),
      .read_clk_i(clk_i),
      .read_rst_ni(rst_ni),
      .valid_o(shows),
      .flit_o,
      .last_o(shows_last),
      .ready_i(1'b1)
  );

  weir_handover #(
      .Width($bits(faults_t))
  ) u_faults (
      .from_clk_i(link_clk_i),
      .from_rst_ni(link_rst_ni),
      .valid_i(faults_q != '0),
      .data_i(faults_q),
      .ready_o(can_report),
      .to_clk_i(clk_i),
      .to_rst_ni(rst_ni),
      .valid_o(has_report),
      .data_o(reported),
      .ready_i(1'b1)
  );

  credit_frame_t frame;
  totals_t heard_q, passed_q;

  assign faults_o = has_report ? reported : '0;
  assign frame = flit_o[$bits(credit_frame_t)-1:0];
  assign shows_credits = shows && shows_last && !in_packet_q && is_credit_frame(frame);
  assign valid_o = shows && !shows_credits;

  // The switch takes at most a largest packet's credit a cycle.
  always_ff @(posedge clk_i) begin
    automatic vc_t vc = '0;
    automatic total_t owed;
    for (int v = 0; v < Vcs; v++) if (heard_q[v] != passed_q[v]) vc = vc_t'(v);
    owed = heard_q[vc] - passed_q[vc];
    if (32'(owed) > PacketFlits) owed = total_t'(PacketFlits + 1);
    credit_valid_o <= heard_q != passed_q;
    credit_o <= '{vc: vc, flits: flits_t'(owed - 1'b1)};
    passed_q[vc] <= passed_q[vc] + owed;

    if (shows) in_packet_q <= !shows_last;
    if (shows_credits) heard_q <= frame.totals[$bits(totals_t)-1:0];
    if (!rst_ni) {in_packet_q, heard_q, passed_q, credit_valid_o} <= '0;
  end
endmodule
