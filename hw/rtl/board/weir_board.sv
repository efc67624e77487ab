// The switch as a board takes it: an AXI4-Stream each way for every port, and AXI4-Lite registers.
// A frame is one packet, its header flit first, or one beat of credits.
module weir_board
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_link_pkg::*;
(
    input logic clk_i,  // of the switch and the registers
    input logic rst_ni,  // in any domain; low for 16 cycles of the slowest clock, while all clocks run

    input ports_t rx_clk_i,
    input ports_t rx_tvalid_i,
    input flit_t [Ports-1:0] rx_tdata_i,
    input ports_t rx_tlast_i,
    input ports_t rx_tuser_i,  // the frame is damaged
    output ports_t rx_tready_o,

    input ports_t tx_clk_i,
    output ports_t tx_tvalid_o,
    output flit_t [Ports-1:0] tx_tdata_o,
    output ports_t tx_tlast_o,
    input ports_t tx_tready_i,

    input logic axil_awvalid_i,
    input logic [7:0] axil_awaddr_i,
    output logic axil_awready_o,
    input logic axil_wvalid_i,
    input logic [31:0] axil_wdata_i,
    input logic [3:0] axil_wstrb_i,
    output logic axil_wready_o,
    output logic axil_bvalid_o,
    output logic [1:0] axil_bresp_o,
    input logic axil_bready_i,
    input logic axil_arvalid_i,
    input logic [7:0] axil_araddr_i,
    output logic axil_arready_o,
    output logic axil_rvalid_o,
    output logic [31:0] axil_rdata_o,
    output logic [1:0] axil_rresp_o,
    input logic axil_rready_i
);
  logic rst_n, tick_q, metering, idle;
  logic [$clog2(RatePeriod)-1:0] period_q;
  ports_t rx_valid, tx_valid, tx_hold, freed_valid, granted_valid, dropped, stalled;
  flit_t [Ports-1:0] rx_flit, tx_flit;
  credit_t [Ports-1:0] freed, granted;
  write_t write;

  weir_synchroniser u_reset (
      .clk_i,
      .value_i(rst_ni),
      .value_o(rst_n)
  );

  always_ff @(posedge clk_i) begin
    tick_q   <= period_q == '0;
    period_q <= 32'(period_q) == RatePeriod - 1 || !rst_n ? '0 : period_q + 1'b1;
  end

  weir_registers u_registers (
      .rst_ni(rst_n),
      .write_o(write),
      .dropped_i(dropped),
      .stalled_i(stalled),
      .metering_i(metering),
      .idle_i(idle),
      .*
  );

  weir_core u_core (
      .clk_i,
      .rst_ni(rst_n),
      .rx_valid_i(rx_valid),
      .rx_flit_i(rx_flit),
      .credit_valid_o(freed_valid),
      .credit_o(freed),
      .tx_valid_o(tx_valid),
      .tx_flit_o(tx_flit),
      .tx_hold_i(tx_hold),
      .credit_valid_i(granted_valid),
      .credit_i(granted),
      .write_i(write),
      .tick_i(tick_q),
      .metering_o(metering),
      .idle_o(idle)
  );

  for (genvar p = 0; p < Ports; p++) begin : g_port
    faults_t faults;

    assign dropped[p] = faults.dropped;
    assign stalled[p] = faults.stalled;

    weir_port u_port (
        .clk_i,
        .rst_ni(rst_n),
        .rx_valid_o(rx_valid[p]),
        .rx_flit_o(rx_flit[p]),
        .credit_valid_i(freed_valid[p]),
        .credit_i(freed[p]),
        .tx_valid_i(tx_valid[p]),
        .tx_flit_i(tx_flit[p]),
        .tx_hold_o(tx_hold[p]),
        .credit_valid_o(granted_valid[p]),
        .credit_o(granted[p]),
        .faults_o(faults),
        .rx_clk_i(rx_clk_i[p]),
        .rx_tvalid_i(rx_tvalid_i[p]),
        .rx_tdata_i(rx_tdata_i[p]),
        .rx_tlast_i(rx_tlast_i[p]),
        .rx_tuser_i(rx_tuser_i[p]),
        .rx_tready_o(rx_tready_o[p]),
        .tx_clk_i(tx_clk_i[p]),
        .tx_tvalid_o(tx_tvalid_o[p]),
        .tx_tdata_o(tx_tdata_o[p]),
        .tx_tlast_o(tx_tlast_o[p]),
        .tx_tready_i(tx_tready_i[p])
    );
  end
endmodule
