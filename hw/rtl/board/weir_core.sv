// weir_switch with packed ports, which a netlist keeps as they are.
module weir_core
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input ports_t rx_valid_i,
    input flit_t [Ports-1:0] rx_flit_i,
    output ports_t credit_valid_o,
    output credit_t [Ports-1:0] credit_o,

    output ports_t tx_valid_o,
    output flit_t [Ports-1:0] tx_flit_o,
    input ports_t tx_hold_i,
    input ports_t credit_valid_i,
    input credit_t [Ports-1:0] credit_i,

    input write_t write_i,
    input logic tick_i,
    output logic metering_o,
    output logic idle_o
);
  port_flits_t rx_flit, tx_flit;
  port_credits_t credit_in, credit_out;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    assign rx_flit[p] = rx_flit_i[p];
    assign credit_in[p] = credit_i[p];
    assign tx_flit_o[p] = tx_flit[p];
    assign credit_o[p] = credit_out[p];
  end

  weir_switch u_switch (
      .rx_flit_i(rx_flit),
      .credit_o(credit_out),
      .tx_flit_o(tx_flit),
      .credit_i(credit_in),
      .write_valid_i(write_i.valid),
      .write_table_i(write_i.target),
      .write_ports_i(write_i.ports),
      .write_row_i(write_i.row),
      .*
  );
endmodule
