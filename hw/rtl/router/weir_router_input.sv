// One input of the router: route tables, a queue for each output and virtual channel, and the choice among them.
//
// A packet is routed in the cycle that shows its header, and queued in the next. Then it may ask for its output;
// in the cycle after it wins, it leaves its queue and its credit goes back; one later a reader shows its header.
module weir_router_input
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input write_t write_i,
    input logic write_here_i,

    input rx_e rx_kind_i,
    input flit_t rx_flit_i,

    input ports_t free_i,
    input ports_t hold_i,
    input ports_t [Vcs-1:0] has_room_i,  // outputs that have credit on each channel
    output ports_t request_o,  // one-hot
    output ports_t bare_o,  // outputs that their next packet would take for one cycle
    input logic won_i,

    output departure_t departure_o,
    output flit_t first_flit_o,
    output flit_t second_flit_o,

    output logic credit_valid_o,
    output credit_t credit_o,
    output logic busy_o
);
  typedef logic [$clog2(BufferFlits)-1:0] cell_t;

  typedef struct packed {
    vc_t   vc;
    port_t port;
  } queue_t;

  typedef struct packed {
    cell_t  first_cell;
    flits_t flits;
    vc_t    arrived_on;
    logic   is_rate;
  } packet_t;

  function automatic logic is_bare(packet_t packet);
    return packet.flits == '0 && !packet.is_rate;
  endfunction

  port_t routes[Hosts];
  vc_t turns[2**$bits(queue_t)];
  logic routed_q;
  port_t routed_port_q;
  packet_t routed_packet_q;
  cell_t write_cell;

  always_ff @(posedge clk_i) begin
    routed_q <= rx_kind_i == RxMessageHead && rst_ni;
    if (rx_kind_i == RxMessageHead) begin
      automatic link_header_t header = rx_flit_i[$bits(link_header_t)-1:0];
      routed_port_q <= routes[header.destination];
      routed_packet_q <= '{write_cell, header.flits, header.vc, header.kind == PacketRate};
    end
    if (write_here_i) begin
      automatic route_row_t route = write_i.row[$bits(route_row_t)-1:0];
      automatic turn_row_t  turn = write_i.row[$bits(turn_row_t)-1:0];
      if (write_i.target == TableRoute) routes[route.host] <= route.port;
      if (write_i.target == TableTurn) turns[{turn.vc, turn.port}] <= turn.next_vc;
    end
  end

  // Each queue is a list of packets, linked through their first cells.
  packet_t heads[2**$bits(queue_t)];
  cell_t tails[2**$bits(queue_t)];
  packet_t next_packet[BufferFlits];
  ports_t [Vcs-1:0] waiting_q, bare_q;

  logic leaves, leaving_bare_q;
  ports_t candidates, won_q, first_q;
  ports_t [$bits(vc_t)-1:0] vc_bits;  // of the channel that would go to each output
  queue_t leaving_queue_q;
  packet_t leaving;
  flits_t [Readers-1:0] remaining;
  readers_t is_free, starting_q;

  assign leaving = heads[leaving_queue_q];
  assign departure_o = '{
          flits: leaving.flits,
          vc: leaving_queue_q.vc,
          is_rate: leaving.is_rate,
          reader: starting_q[1]
      };
  assign leaves = starting_q != '0;
  assign busy_o = routed_q || waiting_q != '0 || remaining != '0 || credit_valid_o;

  weir_flit_buffer u_buffer (
      .clk_i,
      .rst_ni,
      .write_i(rx_kind_i inside {RxMessageHead, RxMessageBody}),
      .flit_i(rx_flit_i),
      .write_cell_o(write_cell),
      .start_i(starting_q),
      .first_cell_i(leaving.first_cell),
      .flits_i(leaving.flits),
      .first_flit_o,
      .second_flit_o,
      .remaining_o(remaining)
  );

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    assign is_free[r] = starting_q[r] ? leaving_bare_q : remaining[r] <= 1;
  end

  // Round robin over outputs, then the highest channel. A queue that is giving up its head cannot ask.
  always_comb begin
    automatic ports_t ready = '0;
    {candidates, bare_o, request_o} = '0;
    vc_bits = '0;
    if (waiting_q != '0) begin
      for (int vc = 0; vc < Vcs; vc++) begin
        ready = waiting_q[vc] & has_room_i[vc];
        candidates |= ready;
        bare_o = (bare_o & ~ready) | (bare_q[vc] & ready);
        for (int b = 0; b < $bits(vc_t); b++) vc_bits[b] = vc[b] ? vc_bits[b] | ready : vc_bits[b] & ~ready;
      end
      candidates &= free_i & ~hold_i & ~won_q;
      if (is_free != '0) request_o = pick(candidates, first_q);
    end
  end

  always_ff @(posedge clk_i) begin
    automatic logic emptied = 1'b0;
    starting_q <= won_i ? is_free & -is_free : '0;
    won_q <= won_i ? request_o : '0;
    credit_valid_o <= leaves;
    if (won_i) first_q <= above_pick(candidates, first_q);
    if (waiting_q != '0) begin  // they count only after a win, which is known late
      for (int b = 0; b < $bits(vc_t); b++) leaving_queue_q.vc[b] <= (vc_bits[b] & request_o) != '0;
      leaving_queue_q.port <= index_of(request_o);
      leaving_bare_q <= (bare_o & request_o) != '0;
    end
    if (leaves) begin
      automatic packet_t next = next_packet[leaving.first_cell];
      emptied = leaving.first_cell == tails[leaving_queue_q];
      credit_o <= '{vc: leaving.arrived_on, flits: leaving.flits};
      heads[leaving_queue_q] <= next;
      bare_q[leaving_queue_q.vc][leaving_queue_q.port] <= is_bare(next);
      if (emptied) waiting_q[leaving_queue_q.vc][leaving_queue_q.port] <= 1'b0;
    end
    if (routed_q) begin
      automatic queue_t queue = '{vc: turns[{routed_packet_q.arrived_on, routed_port_q}], port: routed_port_q};
      tails[queue] <= routed_packet_q.first_cell;
      waiting_q[queue.vc][queue.port] <= 1'b1;
      if (waiting_q[queue.vc][queue.port] && !(emptied && queue == leaving_queue_q)) begin
        next_packet[tails[queue]] <= routed_packet_q;
      end else begin
        heads[queue] <= routed_packet_q;
        bare_q[queue.vc][queue.port] <= is_bare(routed_packet_q);
      end
    end
    if (!rst_ni) {waiting_q, starting_q, won_q, credit_valid_o, first_q} <= '0;
  end

`ifndef SYNTHESIS
  WinsOnlyWhenAsking :
  assert property (@(posedge clk_i) disable iff (!rst_ni) won_i |-> $onehot(request_o));
  BareMeansNoPayload :
  assert property (@(posedge clk_i) disable iff (!rst_ni) leaves |-> leaving_bare_q == is_bare(leaving));
`endif
endmodule
