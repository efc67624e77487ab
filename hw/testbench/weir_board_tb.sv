// Replays vectors through the board's streams and registers, with every clock at its own pace.
//
// Queues and stalls move packets in time, so only cause and effect are kept. Packets go in as fast as credits and
// slots allow, and a table is written once all that came out before that in the run has come out here.
module weir_board_tb;
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_link_pkg::*;
  import weir_vectors_pkg::*;

  // Cycles in which a port's queue could stall and drain many times over.
  localparam int Patience = 200 * FifoFlits;

  logic clk_i = 1'b0, rst_ni = 1'b0;
  ports_t rx_clk_i, rx_tvalid_i, rx_tlast_i, rx_tuser_i, rx_tready_o;
  ports_t tx_clk_i, tx_tvalid_o, tx_tlast_o, tx_tready_i;
  flit_t [Ports-1:0] rx_tdata_i, tx_tdata_o;
  logic axil_awvalid_i, axil_wvalid_i, axil_bready_i, axil_arvalid_i, axil_rready_i;
  logic axil_awready_o, axil_wready_o, axil_bvalid_o, axil_arready_o, axil_rvalid_o;
  logic [7:0] axil_awaddr_i, axil_araddr_i;
  logic [31:0] axil_wdata_i, axil_rdata_o;
  logic [3:0] axil_wstrb_i = '1;
  logic [1:0] axil_bresp_o, axil_rresp_o;

  weir_board dut (.*);

  // Of the links' clocks, one is a 100G MAC's beside the switch's 5.12 ns, and one is slower than the switch.
  logic fast_clk = 1'b0, slow_clk = 1'b0;
  always #2560 clk_i = !clk_i;
  always #1551 fast_clk = !fast_clk;
  always #3203 slow_clk = !slow_clk;

  logic running = 1'b0;
  int buffer = 0, released = 0, holds = 0;
  int missing[Ports], packets[Ports];
  ports_t spoilt, settled;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    assign rx_clk_i[p] = p % 4 == 3 ? slow_clk : fast_clk;
    assign tx_clk_i[p] = p % 4 == 1 ? slow_clk : fast_clk;

    weir_far_end #(
        .Port(p)
    ) u_far_end (
        .running_i(running),
        .buffer_i(buffer),
        .released_i(released),
        .missing_o(missing[p]),
        .packets_o(packets[p]),
        .spoilt_o(spoilt[p]),
        .settled_o(settled[p]),
        .rx_clk_i(rx_clk_i[p]),
        .rx_tvalid_o(rx_tvalid_i[p]),
        .rx_tdata_o(rx_tdata_i[p]),
        .rx_tlast_o(rx_tlast_i[p]),
        .rx_tuser_o(rx_tuser_i[p]),
        .rx_tready_i(rx_tready_o[p]),
        .tx_clk_i(tx_clk_i[p]),
        .tx_tvalid_i(tx_tvalid_o[p]),
        .tx_tdata_i(tx_tdata_o[p]),
        .tx_tlast_i(tx_tlast_o[p]),
        .tx_tready_o(tx_tready_i[p])
    );
  end

  // The bus is read just after a rising edge, and driven from flip-flops at the falling one, as in weir_core_tb.
  logic writing = 1'b0, reading = 1'b0, takes_answer = 1'b0;
  logic [7:0] address;
  logic [31:0] data;

  always @(negedge clk_i) begin
    {axil_awvalid_i, axil_wvalid_i, axil_awaddr_i, axil_wdata_i} <= {writing, writing, address, data};
    {axil_arvalid_i, axil_araddr_i, axil_bready_i, axil_rready_i} <= {reading, address, takes_answer, takes_answer};
  end

  task automatic next_cycle();
    @(posedge clk_i) #1;
  endtask

  int waited = 0;
  task automatic await_bus();
    if (++waited > 100) $fatal(1, "FAIL: the registers do not answer");
    next_cycle();
  endtask

  task automatic write_register(logic [7:0] offset, logic [31:0] value, logic [1:0] response = 2'b00);
    {writing, address, data} = {1'b1, offset, value};
    waited = 0;
    while (!axil_awready_o || !axil_wready_o) await_bus();
    await_bus();
    {writing, takes_answer} = 2'b01;
    while (!axil_bvalid_o) await_bus();
    if (axil_bresp_o !== response) $fatal(1, "FAIL: a write to %h gets response %b", offset, axil_bresp_o);
    await_bus();
    takes_answer = 1'b0;
  endtask

  task automatic expect_register(logic [7:0] offset, logic [31:0] value, logic [1:0] response = 2'b00);
    {reading, address} = {1'b1, offset};
    waited = 0;
    while (!axil_arready_o) await_bus();
    await_bus();
    {reading, takes_answer} = 2'b01;
    while (!axil_rvalid_o) await_bus();
    if (axil_rdata_o !== value || axil_rresp_o !== response)
      $fatal(1, "FAIL: register %h reads %h, not %h, with response %b", offset, axil_rdata_o, value, axil_rresp_o);
    await_bus();
    takes_answer = 1'b0;
  endtask

  task automatic store(vector_t vector);
    credits_row_t row = credits_row_t'(vector.data);
    if (vector.port == int'(TableCredits)) buffer = int'(row.flits);
    write_register(RegRowLow, vector.data[31:0]);
    write_register(RegRowHigh, vector.data[63:32]);
    write_register(RegPortsLow, vector.data[95:64]);
    write_register(RegPortsHigh, vector.data[127:96]);
    write_register(RegStore, vector.port);
  endtask

  function automatic logic is_write(int index);
    vector_t vector = vectors[index];
    return vector.kind == Setup || vector.kind == Write;
  endfunction

  task automatic await_output(int index, port_t port);
    for (int cycles = 0; missing[port] <= index; cycles++) begin
      if (cycles > Patience) $fatal(1, "FAIL %s: port %0d does not send this packet", place_of(index), port);
      next_cycle();
    end
  endtask

  always @(posedge clk_i) if (running && dut.tx_hold != '0) holds++;

  initial begin
    int total;
    read_vectors();
    repeat (32) next_cycle();
    rst_ni = 1'b1;
    repeat (8) next_cycle();
    running = 1'b1;

    expect_register(RegIdentity, Identity);
    expect_register(RegVersion, Version);
    expect_register(RegPortCount, Ports);
    expect_register(RegFlitBits, FlitBits);
    expect_register(RegOperators, 32'(Operators));
    expect_register(RegTypes, 32'(Types));
    expect_register(RegCustomOperators, CustomOperators);
    expect_register(8'hfc, 0, 2'b10);
    write_register(RegIdentity, 0, 2'b10);
    write_register(RegStore, 32'h100, 2'b10);

    for (int index = 0; index < vectors.size(); index++) begin
      vector_t vector;
      vector = vectors[index];
      if (is_write(index)) store(vector);
      else while (released < index || (released < vectors.size() && !is_write(released))) released++;
      if (vector.kind == FlitOut) await_output(index, port_t'(vector.port));
    end
    repeat (8 * FifoFlits) next_cycle();
    for (int cycles = 0; settled != '1; cycles++) begin
      if (cycles > Patience)
        $fatal(1, "FAIL %s: ports %b send packets that are not in it, or keep credits", file_name, ~settled);
      next_cycle();
    end

    expect_register(RegDroppedLow, 32'(spoilt));
    write_register(RegDroppedLow, '1);
    expect_register(RegDroppedLow, 0);
    total = 0;
    for (int p = 0; p < Ports; p++) total += packets[p];
    $display("PASS weir_board, %s: %0d packets; outputs held for %0d cycles; bad frames dropped on %0d ports",
             file_name, total, holds, $countones(spoilt));
    $finish;
  end
endmodule
