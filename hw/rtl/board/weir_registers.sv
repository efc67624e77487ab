// The AXI4-Lite registers. A row and a set of ports are staged, and writing the table's number stores them.
// One access at a time; an access to no register, or a write to one that is read-only, gets SLVERR.
module weir_registers
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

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
    input logic axil_rready_i,

    output write_t write_o,
    input ports_t dropped_i,
    input ports_t stalled_i,
    input logic metering_i,
    input logic idle_i
);
  if (RowBits > 64) $error("A row must fit in two registers");

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic [1:0][31:0] row_q, ports_q, dropped_q, stalled_q;
  table_e table_q;
  logic storing_q;

  assign write_o = '{valid: storing_q, target: table_q, ports: ports_t'(ports_q), row: RowBits'(row_q)};
  assign axil_wready_o = axil_awready_o;
  assign axil_arready_o = !axil_rvalid_o;

  always_ff @(posedge clk_i) begin
    automatic logic [1:0][31:0] dropped = dropped_q;
    automatic logic [1:0][31:0] stalled = stalled_q;
    axil_awready_o <= axil_awvalid_i && axil_wvalid_i && !axil_awready_o && !axil_bvalid_o;
    storing_q <= 1'b0;
    if (axil_bready_i) axil_bvalid_o <= 1'b0;
    if (axil_awready_o) begin
      axil_bvalid_o <= 1'b1;
      axil_bresp_o  <= Okay;
      if (axil_wstrb_i != '1) axil_bresp_o <= SlaveError;
      else begin
        case (axil_awaddr_i)
          RegRowLow: row_q[0] <= axil_wdata_i;
          RegRowHigh: row_q[1] <= axil_wdata_i;
          RegPortsLow: ports_q[0] <= axil_wdata_i;
          RegPortsHigh: ports_q[1] <= axil_wdata_i;
          RegStore: begin
            table_q <= table_e'(axil_wdata_i[$bits(table_e)-1:0]);
            if (axil_wdata_i[31:$bits(table_e)] == '0) storing_q <= 1'b1;
            else axil_bresp_o <= SlaveError;
          end
          RegDroppedLow: dropped[0] &= ~axil_wdata_i;
          RegDroppedHigh: dropped[1] &= ~axil_wdata_i;
          RegStalledLow: stalled[0] &= ~axil_wdata_i;
          RegStalledHigh: stalled[1] &= ~axil_wdata_i;
          default: axil_bresp_o <= SlaveError;
        endcase
      end
    end
    dropped_q <= 64'(ports_t'(ports_t'(dropped) | dropped_i));
    stalled_q <= 64'(ports_t'(ports_t'(stalled) | stalled_i));
    if (!rst_ni) {axil_awready_o, axil_bvalid_o, storing_q, row_q, ports_q, dropped_q, stalled_q} <= '0;
  end

  always_ff @(posedge clk_i) begin
    if (axil_rready_i) axil_rvalid_o <= 1'b0;
    if (axil_arvalid_i && axil_arready_o) begin
      axil_rvalid_o <= 1'b1;
      axil_rresp_o  <= Okay;
      case (axil_araddr_i)
        RegIdentity: axil_rdata_o <= Identity;
        RegVersion: axil_rdata_o <= Version;
        RegPortCount: axil_rdata_o <= Ports;
        RegFlitBits: axil_rdata_o <= FlitBits;
        RegOperators: axil_rdata_o <= 32'(Operators);
        RegTypes: axil_rdata_o <= 32'(Types);
        RegStatus: axil_rdata_o <= 32'({metering_i, idle_i});
        RegCustomOperators: axil_rdata_o <= CustomOperators;
        RegRowLow: axil_rdata_o <= row_q[0];
        RegRowHigh: axil_rdata_o <= row_q[1];
        RegPortsLow: axil_rdata_o <= ports_q[0];
        RegPortsHigh: axil_rdata_o <= ports_q[1];
        RegDroppedLow: axil_rdata_o <= dropped_q[0];
        RegDroppedHigh: axil_rdata_o <= dropped_q[1];
        RegStalledLow: axil_rdata_o <= stalled_q[0];
        RegStalledHigh: axil_rdata_o <= stalled_q[1];
        default: {axil_rdata_o, axil_rresp_o} <= {32'b0, SlaveError};
      endcase
    end
    if (!rst_ni) axil_rvalid_o <= 1'b0;
  end
endmodule
