// One output: grants whole packets, in turn, to the router's inputs and to the port's own queue of segments.
// A packet's header is on the link three cycles after its grant.
//
// A rate packet does not use up its input's turn, and takes two cycles, so that the input can ask again. Else the
// flows that start behind one input would be announced one a round, while those that are known took the link.
module weir_output
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input write_t write_i,
    input logic write_here_i,

    input logic hold_i,  // a board's link has no room for another packet
    input logic credit_valid_i,
    input credit_t credit_i,

    output logic free_o,
    output logic [Vcs-1:0] has_room_o,  // in the far buffer, for any packet
    input ports_t requests_i,
    input ports_t bare_i,
    output ports_t grant_o,
    input port_departures_t departures_i,
    input reader_flits_t flits_i,

    input logic segment_ready_i,
    input outgoing_t segment_i,
    output logic segment_grant_o,
    input flit_t segment_flit_i,  // its payload, from three cycles after the grant

    output logic tx_valid_o,
    output flit_t tx_flit_o,

    input  logic tick_i,
    output logic metering_o,
    output logic busy_o
);
  typedef logic [$clog2(BufferFlits+1)-1:0] credits_t;

  // Where the flit now in the crossbar comes from.
  typedef enum logic [2:0] {
    FromNowhere,
    FromInputHead,
    FromInputBody,
    FromSegmentHead,
    FromSegmentBody
  } from_e;

  // The count lags a grant by a cycle, in which one bare header may have gone.
  localparam credits_t Enough = credits_t'(PacketFlits + 2);

  credits_t [Vcs-1:0] credits_q;

  ports_t grant_q, first_q;
  logic segment_grant_q, free_q;
  flits_t remaining_q;
  outgoing_t granted_segment_q, sent_segment_q;
  from_e from_q;
  logic [$clog2(Ports*Readers)-1:0] reader_q;
  vc_t vc_q;
  logic paced_q, rate_busy;

  assign free_o = free_q;
  assign busy_o = grant_q != '0 || segment_grant_q || from_q != FromNowhere || tx_valid_o || rate_busy;

  // The segment queue has its turn after the last input and before the first.
  always_comb begin
    grant_o = '0;
    segment_grant_o = segment_ready_i && free_q && !hold_i && (requests_i & first_q) == '0;
    if (requests_i != '0 && !segment_grant_o) grant_o = pick(requests_i, first_q);
  end

  always_ff @(posedge clk_i) begin
    automatic departure_t departure = '0;
    grant_q <= grant_o;
    segment_grant_q <= segment_grant_o;

    if (grant_q != '0) begin
      departure = departures_i[index_of(grant_q)];
      reader_q <= {index_of(grant_q), departure.reader};
      vc_q <= departure.vc;
      from_q <= FromInputHead;
      remaining_q <= departure.flits;
      if (departure.flits == 1 || departure.is_rate) free_q <= 1'b1;
      if (departure.is_rate) first_q <= first_q | grant_q;
    end else if (segment_grant_q) begin
      sent_segment_q <= granted_segment_q;
      from_q <= FromSegmentHead;
      remaining_q <= granted_segment_q.segment.flits;
      if (granted_segment_q.segment.flits == 1) free_q <= 1'b1;
    end else if (remaining_q != '0) begin
      from_q <= from_q inside {FromInputHead, FromInputBody} ? FromInputBody : FromSegmentBody;
      remaining_q <= remaining_q - 1'b1;
      if (remaining_q == 2) free_q <= 1'b1;
    end else begin
      from_q <= FromNowhere;
    end

    if (segment_grant_o) begin
      first_q <= '1;
      free_q <= segment_i.segment.flits == '0;
      granted_segment_q <= segment_i;
    end else if (requests_i != '0) begin
      first_q <= above_pick(requests_i, first_q);
      free_q  <= (pick(requests_i, first_q) & bare_i) != '0;
    end

    if (grant_q != '0 || credit_valid_i || write_here_i) begin
      automatic credits_row_t row = write_i.row[$bits(credits_row_t)-1:0];
      for (int vc = 0; vc < Vcs; vc++) begin
        automatic credits_t credits = credits_q[vc];
        if (credit_valid_i && credit_i.vc == vc_t'(vc)) credits += credits_t'(credit_i.flits) + 1'b1;
        if (write_here_i && write_i.target == TableCredits && row.vc == vc_t'(vc)) credits = row.flits;
        if (grant_q != '0 && departure.vc == vc_t'(vc)) credits -= credits_t'(departure.flits) + 1'b1;
        credits_q[vc]  <= credits;
        has_room_o[vc] <= credits >= Enough;
      end
    end

    if (!rst_ni) begin
      {grant_q, segment_grant_q, first_q, remaining_q, has_room_o, credits_q} <= '0;
      free_q <= 1'b1;
      from_q <= FromNowhere;
    end
  end

  // A header in the crossbar, as a rate packet's. A segment has its offer and its claim in the same place.
  rate_head_t head;
  asking_t asking;
  bid_t offer;

  always_comb begin
    automatic segment_t segment = sent_segment_q.segment;
    head   = '0;
    asking = '0;
    if (from_q == FromInputHead) begin
      head = flits_i[reader_q][$bits(rate_head_t)-1:0];
      head.link.vc = vc_q;
      asking.valid = head.link.kind == PacketRate && !head.rate.is_answer;
      asking.wants_offer = 1'b1;
      {asking.earlier, asking.later, asking.offer} = {head.rate.earlier, head.rate.later, head.rate.offer};
    end else if (from_q == FromSegmentHead) begin
      head.link = '{kind: PacketSegment, flits: segment.flits, paced: segment.header.paced, default: '0};
      asking.valid = segment.header.slot.windowed;
      asking.is_tree = 1'b1;
      asking.wants_offer = segment.flits != '0;
      asking.window = sent_segment_q.window;
      {asking.later, asking.offer} = {segment.header.claim, segment.header.offer};
      asking.later.counted &= asking.wants_offer;
    end
  end

  weir_fair_rate u_fair_rate (
      .clk_i,
      .rst_ni,
      .write_i,
      .write_here_i,
      .tick_i,
      .unpaced_i(tx_valid_o && !paced_q),
      .metering_o,
      .asking_i (asking),
      .offer_o  (offer),
      .busy_o   (rate_busy)
  );

  always_ff @(posedge clk_i) begin
    tx_valid_o <= from_q != FromNowhere && rst_ni;
    if (from_q inside {FromInputHead, FromInputBody}) tx_flit_o <= flits_i[reader_q];
    else if (from_q == FromSegmentHead) tx_flit_o <= flit_t'({sent_segment_q.segment.header, head.link});
    else if (from_q == FromSegmentBody) tx_flit_o <= segment_flit_i;
    if (from_q inside {FromInputHead, FromSegmentHead}) begin
      tx_flit_o[$bits(link_header_t)+$bits(bid_t)-1:0] <= {offer, head.link};
      paced_q <= head.link.paced;
    end
  end

`ifndef SYNTHESIS
  credits_t granted_credits;
  assign granted_credits = credits_q[departures_i[index_of(grant_q)].vc];

  AskedOnlyWhenFree :
  assert property (@(posedge clk_i) disable iff (!rst_ni) requests_i != '0 |-> free_q);
  PacketsNeverOverlap :
  assert property (@(posedge clk_i) disable iff (!rst_ni) grant_q != '0 || segment_grant_q |-> remaining_q == '0);
  NeverOverdrawn :
  assert property (@(posedge clk_i) disable iff (!rst_ni) grant_q != '0 |-> granted_credits > credits_t'(PacketFlits));
`endif
endmodule
