// The switch: a router for messages and a collective unit for segments, which share the ports.
// Its shape comes from weir_pkg. A packet's flits cross a link on consecutive cycles, and nothing stalls them.
module weir_switch
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,  // synchronous

    input ports_t rx_valid_i,
    input port_flits_t rx_flit_i,
    output ports_t credit_valid_o,
    output port_credits_t credit_o,

    output ports_t tx_valid_o,
    output port_flits_t tx_flit_o,
    input ports_t tx_hold_i,  // from the next cycle on, the port grants no packet; one that is granted goes on
    input ports_t credit_valid_i,
    input port_credits_t credit_i,

    input logic write_valid_i,
    input table_e write_table_i,
    input ports_t write_ports_i,
    input logic [RowBits-1:0] write_row_i,

    // High in one cycle of every 3,840. It changes nothing unless metering_o is.
    input  logic tick_i,
    output logic metering_o,

    // No state changes until an input is valid, so the clock may stop.
    output logic idle_o
);
  if (Ports < 2 || Ports > 64) $error("Ports must be 2 to 64");
  if ($bits(link_header_t) + $bits(message_header_t) > FlitBits) $error("A header must fit in a flit");
  if (BufferFlits != 2 ** $clog2(BufferFlits)) $error("BufferFlits must be a power of two");
  if (PacketFlits != 2 ** $clog2(PacketFlits)) $error("PacketFlits must be a power of two");
  if (BufferFlits <= Vcs * (PacketFlits + 2)) $error("Each virtual channel must hold a packet");
  if (GroupSlots > WindowSlots || SlotFlits > PacketFlits) $error("A group's own ring must fit in a window");

  write_t write_q;
  port_kinds_t rx_kind;
  port_flits_t rx_flit, segment_flit;
  port_outgoing_t segment;
  ports_t receiving_q, hold_q, segment_ready, segment_grant;
  logic router_busy, collective_busy;

  assign idle_o = receiving_q == '0 && !write_q.valid && !router_busy && !collective_busy;

  always_ff @(posedge clk_i) begin
    write_q <= '{valid: write_valid_i && rst_ni, target: write_table_i, ports: write_ports_i, row: write_row_i};
    receiving_q <= rx_valid_i;
    hold_q <= tx_hold_i;
  end

  for (genvar p = 0; p < Ports; p++) begin : g_port
    weir_receiver u_receiver (
        .clk_i,
        .rst_ni,
        .valid_i(rx_valid_i[p]),
        .flit_i (rx_flit_i[p]),
        .kind_o (rx_kind[p]),
        .flit_o (rx_flit[p])
    );
  end

  weir_router u_router (
      .clk_i,
      .rst_ni,
      .write_i(write_q),
      .rx_kind_i(rx_kind),
      .rx_flit_i(rx_flit),
      .credit_valid_o,
      .credit_o,
      .segment_ready_i(segment_ready),
      .segment_i(segment),
      .segment_grant_o(segment_grant),
      .segment_flit_i(segment_flit),
      .tx_valid_o,
      .tx_flit_o,
      .hold_i(hold_q),
      .credit_valid_i,
      .credit_i,
      .tick_i,
      .metering_o,
      .busy_o(router_busy)
  );

  weir_collective_unit u_collective (
      .clk_i,
      .rst_ni,
      .write_i(write_q),
      .rx_kind_i(rx_kind),
      .rx_flit_i(rx_flit),
      .ready_o(segment_ready),
      .segment_o(segment),
      .grant_i(segment_grant),
      .flit_o(segment_flit),
      .busy_o(collective_busy)
  );
endmodule
