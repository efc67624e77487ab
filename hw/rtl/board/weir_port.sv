// One port of a board: a stream each way, each with a clock of its own, and the switch's pins on the third.
module weir_port
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    output logic rx_valid_o,
    output flit_t rx_flit_o,
    input logic credit_valid_i,
    input credit_t credit_i,

    input logic tx_valid_i,
    input flit_t tx_flit_i,
    output logic tx_hold_o,
    output logic credit_valid_o,
    output credit_t credit_o,

    output faults_t faults_o,

    input logic rx_clk_i,
    input logic rx_tvalid_i,
    input flit_t rx_tdata_i,
    input logic rx_tlast_i,
    input logic rx_tuser_i,
    output logic rx_tready_o,

    input logic tx_clk_i,
    output logic tx_tvalid_o,
    output flit_t tx_tdata_o,
    output logic tx_tlast_o,
    input logic tx_tready_i
);
  if (BufferFlits > 32768) $error("A credit frame's totals must not wrap within one buffer");

  logic rx_rst_n, tx_rst_n;

  weir_synchroniser u_rx_reset (
      .clk_i  (rx_clk_i),
      .value_i(rst_ni),
      .value_o(rx_rst_n)
  );

  weir_synchroniser u_tx_reset (
      .clk_i  (tx_clk_i),
      .value_i(rst_ni),
      .value_o(tx_rst_n)
  );

  weir_link_receiver u_receiver (
      .link_clk_i(rx_clk_i),
      .link_rst_ni(rx_rst_n),
      .tvalid_i(rx_tvalid_i),
      .tdata_i(rx_tdata_i),
      .tlast_i(rx_tlast_i),
      .tuser_i(rx_tuser_i),
      .tready_o(rx_tready_o),
      .clk_i,
      .rst_ni,
      .valid_o(rx_valid_o),
      .flit_o(rx_flit_o),
      .credit_valid_o,
      .credit_o,
      .faults_o
  );

  weir_link_sender u_sender (
      .clk_i,
      .rst_ni,
      .valid_i(tx_valid_i),
      .flit_i(tx_flit_i),
      .hold_o(tx_hold_o),
      .credit_valid_i,
      .credit_i,
      .link_clk_i(tx_clk_i),
      .link_rst_ni(tx_rst_n),
      .tvalid_o(tx_tvalid_o),
      .tdata_o(tx_tdata_o),
      .tlast_o(tx_tlast_o),
      .tready_i(tx_tready_i)
  );
endmodule
