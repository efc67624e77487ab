// Segments that wait for a port's output. A multicast fills many of these queues at once, and each drains at
// its own pace. Segments need no credit, so it always drains.
module weir_segment_queue
  import weir_pkg::*;
  import weir_switch_pkg::*;
#(
    parameter int unsigned Port = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic start_i,
    input job_t job_i,
    input plan_t plan_i,
    input window_t window_i,
    output logic has_room_o,

    input tap_tags_t tap_tags_i,
    input port_flits_t results_i,

    // Ready from the cycle after the first flit of its payload is written: the rest keeps ahead of the link.
    output logic ready_o,
    output outgoing_t segment_o,
    input logic grant_i,
    output flit_t flit_o,  // the payload, from three cycles after the grant
    output logic busy_o
);
  localparam int unsigned Depth = 8 * PacketFlits;
  localparam int unsigned Headers = 32;

  // One bit wider than an address, so that a full queue differs from an empty one.
  typedef logic [$clog2(Depth):0] position_t;
  typedef logic [$clog2(Headers):0] headers_t;

  flit_t flits[Depth];
  position_t promised_q, written_q, granted_q, read_q;
  position_t readable_q;  // granted_q a cycle ago
  headers_t headers_q;
  tap_t tap_q;
  logic waiting;
  segment_t segment;

  always_comb begin
    segment = job_i.segment;
    segment.header.slot.entry = plan_i.peer_entry;
    if (!job_i.takers[Port]) segment.flits = '0;
  end

  weir_fifo #(
      .data_t(outgoing_t),
      .Depth (Headers)
  ) u_headers (
      .clk_i,
      .rst_ni,
      .push_i (start_i),
      .data_i ({window_i, segment}),
      .valid_o(waiting),
      .data_o (segment_o),
      .pop_i  (grant_i)
  );

  // Room for two more: the scheduler's last job may not be counted yet. Payload counts until it is granted, and
  // a third packet's worth covers the one that is being read.
  function automatic logic is_roomy(position_t payload, headers_t headers);
    return payload <= position_t'(Depth - 3 * PacketFlits) && headers <= headers_t'(Headers - 2);
  endfunction

  assign ready_o = waiting && (segment_o.segment.flits == '0 || $signed(position_t'(written_q - granted_q)) > 0);
  assign busy_o = waiting;

  always_ff @(posedge clk_i) begin
    if (start_i || grant_i) begin
      automatic position_t payload = promised_q - granted_q + (start_i ? position_t'(segment.flits) : '0);
      automatic headers_t headers = headers_q + headers_t'(start_i);
      // The grant comes late in the cycle, so both outcomes are ready for it.
      has_room_o <= grant_i ? is_roomy(payload - position_t'(segment_o.segment.flits), headers - 1'b1) :
          is_roomy(payload, headers);
      headers_q <= grant_i ? headers - 1'b1 : headers;
    end
    if (start_i && segment.flits != '0) begin
      promised_q <= promised_q + position_t'(segment.flits);
      tap_q <= plan_i.result;
    end
    if (written_q != promised_q && tap_tags_i[tap_q].sources != '0 && tap_tags_i[tap_q].takers[Port]) begin
      flits[written_q[$clog2(Depth)-1:0]] <= results_i[port_of(tap_q)];
      written_q <= written_q + 1'b1;
    end
    if (grant_i) granted_q <= granted_q + position_t'(segment_o.segment.flits);
    readable_q <= granted_q;
    if (read_q != readable_q) begin
      flit_o <= flits[read_q[$clog2(Depth)-1:0]];
      read_q <= read_q + 1'b1;
    end
    if (!rst_ni) begin
      {promised_q, written_q, granted_q, readable_q, read_q, headers_q} <= '0;
      has_room_o <= 1'b1;
    end
  end

`ifndef SYNTHESIS
  NeverOverflows :
  assert property (@(posedge clk_i) disable iff (!rst_ni) 32'(position_t'(written_q - read_q)) <= Depth);
  ReadsOnlyWhatIsWritten :
  assert property (@(posedge clk_i) disable iff (!rst_ni) read_q != readable_q |-> read_q != written_q);
`endif
endmodule
