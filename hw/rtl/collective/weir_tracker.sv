// The group table, and for every slot the children that have arrived. A slot that is complete, or a result from
// the parent, becomes a job two cycles after its last arrival is picked.
//
// It takes one arrival a cycle, together with all that are equal to it, so members that start together cost one.
module weir_tracker
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input write_t write_i,

    input ports_t arrived_i,
    input port_segments_t arrivals_i,
    output ports_t taken_o,

    output logic job_valid_o,
    output job_t job_o,
    output logic busy_o
);
  typedef struct packed {
    ports_t arrived;
    ports_t givers;
    ports_t takers;  // kept until the result has come down
    flits_t flits;
    logic mismatch;
    signature_t signature;
    bid_t offer;
  } state_t;

  branch_t branches[Groups];
  state_t states[2**$bits(slot_t)];

  // Stage 1: pick an arrival. Clearing a slot goes first.
  ports_t picked_port_q, first_q;
  segment_t picked_q;
  logic picked_clear_q;

  always_ff @(posedge clk_i) begin
    picked_port_q  <= '0;
    picked_clear_q <= 1'b0;
    if (write_i.valid && write_i.target == TableClearSlot) begin
      automatic clear_slot_row_t row = write_i.row[$bits(clear_slot_row_t)-1:0];
      picked_clear_q <= 1'b1;
      picked_q.header.slot <= row.slot;
    end else if ((arrived_i & ~picked_port_q) != '0) begin
      automatic ports_t port = pick(arrived_i & ~picked_port_q, first_q);
      picked_port_q <= port;
      picked_q <= arrivals_i[index_of(port)];
      first_q <= above_pick(arrived_i & ~picked_port_q, first_q);
    end
    if (write_i.valid && write_i.target == TableGroup) begin
      automatic group_row_t row = write_i.row[$bits(group_row_t)-1:0];
      branches[row.entry] <= row.branch;
    end
    if (!rst_ni) {picked_port_q, picked_clear_q, first_q} <= '0;
  end

  // Stage 2: take it with its equals, and read the tables. It may be gone, taken as the equal of the one before.
  ports_t ports_q;
  segment_t segment_q;
  logic clear_q, store;
  branch_t branch_q;
  state_t state_q, state_d;

  always_comb begin
    taken_o = '0;
    if (picked_port_q != '0) begin
      for (int p = 0; p < Ports; p++) taken_o[p] = arrived_i[p] && arrivals_i[p] == picked_q;
    end
  end

  always_ff @(posedge clk_i) begin
    ports_q <= taken_o;
    clear_q <= picked_clear_q;
    if (picked_port_q != '0 || picked_clear_q) begin
      automatic slot_t slot = picked_q.header.slot;
      segment_q <= picked_q;
      branch_q  <= branches[slot.entry];
      state_q   <= store && segment_q.header.slot == slot ? state_d : states[slot];
    end
    if (store) states[segment_q.header.slot] <= state_d;
    if (!rst_ni) {ports_q, clear_q} <= '0;
  end

  // Stage 3: merge it into the slot.
  assign store  = clear_q || (ports_q != '0 && !segment_q.header.down);
  assign busy_o = picked_port_q != '0 || picked_clear_q || ports_q != '0 || clear_q;

  always_comb begin
    automatic ports_t parent = ports_t'(1) << branch_q.parent;
    state_d = '0;
    job_o = '0;
    job_valid_o = 1'b0;
    if (ports_q != '0) begin
      job_o.segment = segment_q;
      if (segment_q.header.down) begin
        job_valid_o = 1'b1;
        job_o.sources = parent;
        job_o.givers = parent;
        job_o.targets = branch_q.children;
        job_o.takers = state_q.takers;
      end else begin
        if (state_q.arrived != '0) begin
          state_d = state_q;
          state_d.mismatch |= state_q.signature != segment_q.header.signature;
        end
        if (state_q.arrived == '0 || segment_q.header.offer < state_q.offer) state_d.offer = segment_q.header.offer;
        state_d.signature = segment_q.header.signature;
        state_d.mismatch |= segment_q.header.mismatch;
        state_d.arrived |= ports_q;
        if (segment_q.header.wants_data) state_d.takers |= ports_q;
        if (segment_q.flits != '0) begin
          state_d.givers |= ports_q;
          state_d.flits = segment_q.flits;
        end

        job_valid_o = state_d.arrived == branch_q.children;
        if (job_valid_o) state_d.arrived = '0;
        job_o.sources = branch_q.children;
        job_o.givers = state_d.givers;
        job_o.targets = branch_q.is_root ? branch_q.children : parent;
        job_o.takers = branch_q.is_root ? state_d.takers : parent;
        job_o.levels = branch_q.levels;
        job_o.segment.flits = state_d.mismatch || job_o.takers == '0 ? '0 : state_d.flits;
        job_o.segment.header.down = branch_q.is_root;
        job_o.segment.header.wants_data = state_d.takers != '0;
        job_o.segment.header.mismatch = state_d.mismatch;

        // The lowest offer on the way up becomes the tree's rate, and the way down starts afresh.
        job_o.segment.header.offer = branch_q.is_root ? '{link: '0, rate: '1} : state_d.offer;
        if (branch_q.is_root) job_o.segment.header.claim.bid = state_d.offer;
      end
    end
  end

`ifndef SYNTHESIS
  ContributionsComeFromChildren :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      !segment_q.header.down |-> (ports_q & ~branch_q.children) == '0);
  ResultsComeFromTheParent :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      ports_q != '0 && segment_q.header.down |-> !branch_q.is_root && ports_q == ports_t'(1) << branch_q.parent);
  SlotIsNeverOverwritten :
  assert property (@(posedge clk_i) disable iff (!rst_ni) ports_q != '0 |-> (ports_q & state_q.arrived) == '0);
`endif
endmodule
