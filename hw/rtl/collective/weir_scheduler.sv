// Starts one job a cycle, when its source ports (with their ALUs) and its target ports are all free.
//
// A job waits in the lane of its lowest source, so groups on other ports never wait behind it. A lane holds its
// ports until its last flit has left the ALUs; a job on exactly the same ports may follow without that wait, if
// its operator has the same latency.
// One waiting lane, in turn, keeps others from taking the ports that it needs, so wide jobs do not starve.
module weir_scheduler
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic job_valid_i,
    input job_t job_i,

    input ports_t has_room_i,  // in the targets' queues

    output logic job_valid_o,
    output job_t job_o,
    output logic busy_o
);
  typedef logic [$clog2(PacketFlits+Levels*MostLevelCycles+1)-1:0] cycles_t;

  typedef struct packed {
    ports_t sources;
    ports_t targets;
  } claim_t;

  job_t heads[Ports];
  claim_t held_q[Ports];
  ports_t lane, waiting, ready, starting, reading, holding, in_step, favoured_q;

  assign lane   = job_valid_i ? lowest(job_i.sources) : '0;
  assign busy_o = waiting != '0 || holding != '0 || job_valid_o;

  function automatic claim_t claim_of(port_t index);
    return '{sources: heads[index].sources, targets: heads[index].targets};
  endfunction

  always_comb begin
    automatic claim_t taken = '0;
    automatic claim_t claim = '0;
    automatic claim_t reserved = '0;
    ready = '0;
    if (waiting != '0) begin
      for (int l = 0; l < Ports; l++) if (holding[l]) taken |= held_q[l];
      for (int l = 0; l < Ports; l++) if (waiting[l] && favoured_q[l]) reserved |= claim_of(port_t'(l));
      for (int l = 0; l < Ports; l++) begin
        if (waiting[l]) begin
          claim = claim_of(port_t'(l));
          ready[l] = (holding[l] ? !reading[l] && in_step[l] && claim == held_q[l] : (claim & taken) == '0) &&
              (claim.targets & ~has_room_i) == '0 && (favoured_q[l] || (claim & reserved) == '0);
        end
      end
    end
  end

  assign starting = (ready & favoured_q) != '0 ? favoured_q : lowest(ready);

  always_ff @(posedge clk_i) begin
    job_valid_o <= ready != '0;
    if (ready != '0) begin
      automatic job_t job = '0;
      for (int l = 0; l < Ports; l++) if (starting[l]) job |= heads[l];
      job_o <= job;
    end
    if (waiting != '0 && (waiting & favoured_q & ~ready) == '0) favoured_q <= pick(waiting, above(favoured_q));
    if (!rst_ni) {job_valid_o, favoured_q} <= '0;
  end

  for (genvar l = 0; l < Ports; l++) begin : g_lane
    flits_t  read_q;
    cycles_t hold_q;
    operator_e op;
    logic holding_q;  // until hold_q has run out

    assign op = heads[l].segment.header.signature.op;
    assign reading[l] = read_q > 1;
    assign holding[l] = holding_q;

    // Each waiting job fills a slot of this port, so the queue cannot overflow.
    weir_fifo #(
        .data_t(job_t),
        .Depth (Slots)
    ) u_jobs (
        .clk_i,
        .rst_ni,
        .push_i (lane[l]),
        .data_i (job_i),
        .valid_o(waiting[l]),
        .data_o (heads[l]),
        .pop_i  (starting[l])
    );

    always_ff @(posedge clk_i) begin
      if (holding[l]) begin
        hold_q <= hold_q - 1'b1;
        holding_q <= hold_q != 1;
        if (reading[l]) read_q <= read_q - 1'b1;
      end
      if (starting[l] && heads[l].segment.flits != '0) begin
        holding_q <= 1'b1;
        held_q[l] <= claim_of(port_t'(l));
        read_q <= heads[l].segment.flits;
        hold_q <= cycles_t'(heads[l].segment.flits) + cycles_t'(cycles_through(op, 32'(heads[l].levels)));
      end
      if (!rst_ni) {read_q, holding_q} <= '0;
    end

    if (CustomOperators == 0) begin : g_one_latency
      assign in_step[l] = 1'b1;
    end else begin : g_latencies
      operator_e held_op_q;
      always_ff @(posedge clk_i) if (starting[l] && heads[l].segment.flits != '0) held_op_q <= op;
      assign in_step[l] = cycles_through(op, 1) == cycles_through(held_op_q, 1);
    end
  end
endmodule
