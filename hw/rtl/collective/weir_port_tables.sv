// What the collective unit keeps for one port beside payloads: the segments that have arrived, and each group's plan.
module weir_port_tables
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input write_t write_i,
    input logic write_here_i,

    input rx_e rx_kind_i,
    input segment_head_t rx_head_i,
    output logic arrived_o,
    output segment_t arrival_o,
    input logic taken_i,

    input  slot_t slot_i,
    output plan_t plan_o   // of the slot's group, in the same cycle
);
  plan_t plans[Groups];

  assign plan_o = plans[slot_i.entry];

  always_ff @(posedge clk_i) begin
    if (write_here_i && write_i.target == TablePlan) begin
      automatic plan_row_t row = write_i.row[$bits(plan_row_t)-1:0];
      plans[row.entry] <= row.plan;
    end
  end

  // Each arrival fills a slot of this port, so the queue cannot overflow.
  weir_fifo #(
      .data_t(segment_t),
      .Depth (Slots)
  ) u_arrivals (
      .clk_i,
      .rst_ni,
      .push_i (rx_kind_i == RxSegmentHead),
      .data_i ({rx_head_i.link.flits, rx_head_i.segment}),
      .valid_o(arrived_o),
      .data_o (arrival_o),
      .pop_i  (taken_i)
  );
endmodule
