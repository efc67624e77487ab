// Replays vectors on the switch's own pins. Every flit and credit must leave in its cycle, with every bit.
module weir_core_tb;
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_vectors_pkg::*;

  localparam longint Period = longint'(RatePeriod);

  logic clk_i = 1'b1, rst_ni, tick_i, metering_o, idle_o;
  ports_t rx_valid_i, credit_valid_o, tx_valid_o, tx_hold_i, credit_valid_i;
  flit_t [Ports-1:0] rx_flit_i, tx_flit_o;
  credit_t [Ports-1:0] credit_o, credit_i;
  write_t write_i;

  weir_core dut (.*);

  // The inputs come from flip-flops, for Verilator 5.006 can leave logic stale whose input a task has changed.
  logic resetting = 1'b1, tick = 1'b0;
  ports_t rx_valid = '0, credit_valid = '0;
  flit_t [Ports-1:0] rx_flit;
  credit_t [Ports-1:0] credit;
  write_t write = '0;

  assign tx_hold_i = '0;

  always @(negedge clk_i) begin
    {rst_ni, tick_i, write_i} <= {!resetting, tick, write};
    {rx_valid_i, credit_valid_i} <= {rx_valid, credit_valid};
    rx_flit_i <= rx_flit;
    credit_i <= credit;
  end

  longint cycle = 0;
  int next = 0, flits = 0, credits = 0;

  task automatic clock();
    #1 clk_i = 1'b0;
    #1 clk_i = 1'b1;
    #1 {rx_valid, credit_valid, write, tick} = '0;
  endtask

  function automatic void compare(string what, logic valid, flit_t sent, vector_t vector);
    if (valid !== 1'b1)
      $fatal(1, "FAIL %s: port %0d sends no %s in cycle %0d", place_of(next), vector.port, what, cycle);
    if (sent !== vector.data)
      $fatal(1, "FAIL %s: port %0d sends the wrong %s in cycle %0d:\n%h, not\n%h", place_of(next), vector.port, what,
             cycle, sent, vector.data);
  endfunction

  // Drives this cycle's inputs, and checks its outputs.
  task automatic apply_cycle();
    ports_t sending = '0, crediting = '0;
    while (next < vectors.size()) begin
      vector_t vector = vectors[next];
      port_t port = port_t'(vector.port);
      if (vector.cycle < cycle) $fatal(1, "FAIL %s: its cycle is past", place_of(next));
      if (vector.cycle > cycle) break;
      case (vector.kind)
        Write: write = write_of(vector);
        FlitIn: {rx_valid[port], rx_flit[port]} = {1'b1, vector.data};
        CreditIn: {credit_valid[port], credit[port]} = {1'b1, credit_t'(vector.data)};
        FlitOut: begin
          compare("flit", tx_valid_o[port], tx_flit_o[port], vector);
          sending[port] = 1'b1;
          flits++;
        end
        CreditOut: begin
          compare("credit", credit_valid_o[port], flit_t'(credit_o[port]), vector);
          crediting[port] = 1'b1;
          credits++;
        end
        default: $fatal(1, "FAIL %s: no such kind", place_of(next));
      endcase
      next++;
    end
    if (tx_valid_o !== sending || credit_valid_o !== crediting)
      $fatal(1, "FAIL %s: in cycle %0d, ports %b send flits and %b credits, not %b and %b", file_name, cycle,
             tx_valid_o, credit_valid_o, sending, crediting);
    tick = cycle % Period == 0;
  endtask

  // An idle switch needs no clock until its next input, or until a tick that would change something.
  function automatic longint after_rest();
    longint next_tick = (cycle + Period - 1) / Period * Period;
    vector_t vector = vectors[next];
    if (vector.cycle < cycle) return cycle;
    return metering_o && next_tick < vector.cycle ? next_tick : vector.cycle;
  endfunction

  initial begin
    read_vectors();
    repeat (2) clock();
    resetting = 1'b0;
    for (vector_t vector = vectors[0]; vector.kind == Setup; vector = vectors[next]) begin
      write = write_of(vector);
      clock();
      next++;
    end
    repeat (16) clock();

    while (next < vectors.size()) begin
      if (idle_o) cycle = after_rest();
      apply_cycle();
      clock();
      cycle++;
    end
    repeat (64) begin
      apply_cycle();
      clock();
      cycle++;
    end
    if (idle_o !== 1'b1) $fatal(1, "FAIL %s: the switch still holds a packet", file_name);
    $display("PASS weir_core, %s: %0d flits and %0d credits, each in its cycle", file_name, flits, credits);
    $finish;
  end
endmodule
