// The crossbar: each input with a free reader asks for one output, and each output grants one of those that ask.
// An unloaded packet's header leaves five cycles after the receiver shows it.
module weir_router
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input write_t write_i,

    input port_kinds_t rx_kind_i,
    input port_flits_t rx_flit_i,
    output ports_t credit_valid_o,
    output port_credits_t credit_o,

    input ports_t segment_ready_i,
    input port_outgoing_t segment_i,
    output ports_t segment_grant_o,
    input port_flits_t segment_flit_i,

    output ports_t tx_valid_o,
    output port_flits_t tx_flit_o,
    input ports_t hold_i,
    input ports_t credit_valid_i,
    input port_credits_t credit_i,

    input  logic tick_i,
    output logic metering_o,
    output logic busy_o
);
  ports_t [Vcs-1:0] has_room;
  ports_t by_input[Ports], by_output[Ports], bare_by_input[Ports], bare_by_output[Ports], grants[Ports];
  ports_t free, winners, input_busy, output_busy, metering;
  port_departures_t departures;
  reader_flits_t flits;

  assign metering_o = metering != '0;
  assign busy_o = (input_busy | output_busy) != '0;

  always_comb begin
    for (int o = 0; o < Ports; o++) by_output[o] = '0;
    for (int i = 0; i < Ports; i++) begin
      if (by_input[i] != '0) for (int o = 0; o < Ports; o++) by_output[o][i] = by_input[i][o];
    end
  end

  always_comb begin
    for (int o = 0; o < Ports; o++) bare_by_output[o] = '0;
    for (int i = 0; i < Ports; i++) begin
      if (bare_by_input[i] != '0) for (int o = 0; o < Ports; o++) bare_by_output[o][i] = bare_by_input[i][o];
    end
  end

  always_comb begin
    winners = '0;
    for (int o = 0; o < Ports; o++) winners |= grants[o];
  end

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [Vcs-1:0] port_has_room;
    for (genvar vc = 0; vc < Vcs; vc++) begin : g_vc
      assign has_room[vc][p] = port_has_room[vc];
    end

    weir_router_input u_input (
        .clk_i,
        .rst_ni,
        .write_i,
        .write_here_i(write_i.valid && write_i.ports[p]),
        .rx_kind_i(rx_kind_i[p]),
        .rx_flit_i(rx_flit_i[p]),
        .free_i(free),
        .hold_i,
        .has_room_i(has_room),
        .request_o(by_input[p]),
        .bare_o(bare_by_input[p]),
        .won_i(winners[p]),
        .departure_o(departures[p]),
        .first_flit_o(flits[Readers*p]),
        .second_flit_o(flits[Readers*p+1]),
        .credit_valid_o(credit_valid_o[p]),
        .credit_o(credit_o[p]),
        .busy_o(input_busy[p])
    );

    weir_output u_output (
        .clk_i,
        .rst_ni,
        .write_i,
        .write_here_i(write_i.valid && write_i.ports[p]),
        .hold_i(hold_i[p]),
        .credit_valid_i(credit_valid_i[p]),
        .credit_i(credit_i[p]),
        .free_o(free[p]),
        .has_room_o(port_has_room),
        .requests_i(by_output[p]),
        .bare_i(bare_by_output[p]),
        .grant_o(grants[p]),
        .departures_i(departures),
        .flits_i(flits),
        .segment_ready_i(segment_ready_i[p]),
        .segment_i(segment_i[p]),
        .segment_grant_o(segment_grant_o[p]),
        .segment_flit_i(segment_flit_i[p]),
        .tx_valid_o(tx_valid_o[p]),
        .tx_flit_o(tx_flit_o[p]),
        .tick_i,
        .metering_o(metering[p]),
        .busy_o(output_busy[p])
    );
  end
endmodule
