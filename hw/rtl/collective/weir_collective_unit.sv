// Reduces segments on their way up a group's tree, and multicasts results on their way down.
//
//   arrivals -> tracker -> scheduler -> slot memories -> reducers -> segment queues
//
// Payloads move on taps, one for each slot memory and each reducer. The group's plan tells every reducer and
// queue which taps to listen to, so groups on different ports run side by side.
module weir_collective_unit
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input write_t write_i,

    input port_kinds_t rx_kind_i,
    input port_flits_t rx_flit_i,

    output ports_t ready_o,
    output port_outgoing_t segment_o,
    input ports_t grant_i,
    output port_flits_t flit_o,

    output logic busy_o
);
  ports_t arrived, taken, has_room, queue_busy;
  port_segments_t arrivals;
  logic complete, tracker_busy, started, scheduler_busy;
  job_t complete_job, job;
  tap_tags_t tap_tags;
  tap_flits_t tap_flits;
  port_flits_t results;

  assign busy_o = arrived != '0 || tracker_busy || scheduler_busy || queue_busy != '0;

  weir_tracker u_tracker (
      .clk_i,
      .rst_ni,
      .write_i,
      .arrived_i(arrived),
      .arrivals_i(arrivals),
      .taken_o(taken),
      .job_valid_o(complete),
      .job_o(complete_job),
      .busy_o(tracker_busy)
  );

  weir_scheduler u_scheduler (
      .clk_i,
      .rst_ni,
      .job_valid_i(complete),
      .job_i(complete_job),
      .has_room_i(has_room),
      .job_valid_o(started),
      .job_o(job),
      .busy_o(scheduler_busy)
  );

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic write_here, reads;
    plan_t plan;
    window_t window;

    assign write_here = write_i.valid && write_i.ports[p];
    assign reads = started && job.sources[p] && job.segment.flits != '0;

    weir_port_tables u_tables (
        .clk_i,
        .rst_ni,
        .write_i,
        .write_here_i(write_here),
        .rx_kind_i(rx_kind_i[p]),
        .rx_head_i(rx_flit_i[p][$bits(segment_head_t)-1:0]),
        .arrived_o(arrived[p]),
        .arrival_o(arrivals[p]),
        .taken_i(taken[p]),
        .slot_i(job.segment.header.slot),
        .plan_o(plan)
    );

    weir_slot_memory u_slots (
        .clk_i,
        .rst_ni,
        .write_i,
        .write_here_i(write_here),
        .rx_kind_i(rx_kind_i[p]),
        .rx_flit_i(rx_flit_i[p]),
        .start_i(reads && job.givers[p]),
        .late_i(plan.late),
        .job_i(job),
        .window_o(window),
        .tag_o(tap_tags[p]),
        .flit_o(tap_flits[p])
    );

    // A node's ALU is on the first port of its right half, which is never port 0, and never an uplink.
    if (p == 0 || p >= ChildPorts) begin : g_no_reducer
      assign tap_tags[Ports+p] = '0;
      assign tap_flits[Ports+p] = '0;
      assign results[p] = tap_flits[p];
    end else begin : g_reducer
      weir_reducer #(
          .Port(p)
      ) u_reducer (
          .clk_i,
          .rst_ni,
          .start_i(reads),
          .plan_i(plan),
          .tap_tags_i(tap_tags),
          .tap_flits_i(tap_flits),
          .tag_o(tap_tags[Ports+p]),
          .flit_o(tap_flits[Ports+p]),
          .job_result_o(results[p])
      );
    end

    weir_segment_queue #(
        .Port(p)
    ) u_queue (
        .clk_i,
        .rst_ni,
        .start_i(started && job.targets[p]),
        .job_i(job),
        .plan_i(plan),
        .window_i(window),
        .has_room_o(has_room[p]),
        .tap_tags_i(tap_tags),
        .results_i(results),
        .ready_o(ready_o[p]),
        .segment_o(segment_o[p]),
        .grant_i(grant_i[p]),
        .flit_o(flit_o[p]),
        .busy_o(queue_busy[p])
    );
  end
endmodule
