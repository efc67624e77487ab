// A port's slots. A segment's payload is written as it arrives, and read when a job starts: the first flit is on
// the tap two cycles after start_i, or a level of ALUs later if the plan says so.
module weir_slot_memory
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input write_t write_i,
    input logic write_here_i,

    input rx_e rx_kind_i,
    input flit_t rx_flit_i,

    input logic start_i,
    input logic late_i,
    input job_t job_i,
    output window_t window_o,  // of the job's group

    output tag_t tag_o,
    output flit_t flit_o
);
  localparam int unsigned WindowFlits = Windows * WindowSlots * PacketFlits;
  localparam int unsigned Depth = WindowFlits + Groups * GroupSlots * SlotFlits;

  typedef logic [$clog2(Depth)-1:0] address_t;

  typedef struct packed {
    address_t address;
    flits_t flits;
    tag_t tag;
  } read_t;

  flit_t flits[Depth];
  window_t windows[Groups];

  assign window_o = windows[job_i.segment.header.slot.entry];

  function automatic address_t address_of(slot_t slot);
    if (slot.windowed) return address_t'((windows[slot.entry] * WindowSlots + 32'(slot.position)) * PacketFlits);
    return address_t'(WindowFlits + (slot.entry * GroupSlots + 32'(slot.position) % GroupSlots) * SlotFlits);
  endfunction

  address_t write_address_q;

  always_ff @(posedge clk_i) begin
    if (rx_kind_i == RxSegmentHead) begin
      automatic segment_head_t head = rx_flit_i[$bits(segment_head_t)-1:0];
      write_address_q <= address_of(head.segment.slot);
    end else if (rx_kind_i == RxSegmentBody) begin
      flits[write_address_q] <= rx_flit_i;
      write_address_q <= write_address_q + 1'b1;
    end
    if (write_here_i && write_i.target == TableWindow) begin
      automatic window_row_t row = write_i.row[$bits(window_row_t)-1:0];
      windows[row.entry] <= row.window;
    end
  end

  function automatic read_t read_of(job_t job);
    signature_t signature = job.segment.header.signature;
    return '{
        address: address_of(job.segment.header.slot),
        flits: job.segment.flits,
        tag: '{job.sources, job.takers, signature.op, signature.element_type}
    };
  endfunction

  read_t read_q, delayed_q[LevelCycles], custom_read;
  logic [LevelCycles-1:0] delayed_valid_q;
  logic custom_due;

  if (CustomOperators == 0) begin : g_built_in
    assign {custom_due, custom_read} = '0;
  end else begin : g_custom
    logic [CustomOperators-1:0] due;

    weir_custom_delay #(
        .data_t(read_t),
        .Extra (1)
    ) u_delay (
        .clk_i,
        .rst_ni,
        .valid_i(start_i && late_i),
        .op_i(job_i.segment.header.signature.op),
        .data_i(read_of(job_i)),
        .valid_o(due),
        .data_o(custom_read)
    );

    assign custom_due = due != '0;
  end

  always_ff @(posedge clk_i) begin
    tag_o.sources <= '0;
    if (read_q.flits != '0) begin
      flit_o <= flits[read_q.address];
      tag_o <= read_q.tag;
      read_q.address <= read_q.address + 1'b1;
      read_q.flits <= read_q.flits - 1'b1;
    end
    if (start_i || delayed_valid_q != '0) begin
      automatic read_t read = read_of(job_i);
      delayed_valid_q <= {delayed_valid_q[LevelCycles-2:0], start_i && late_i && !is_custom(read.tag.op)};
      delayed_q[0] <= read;
      for (int i = 1; i < LevelCycles; i++) delayed_q[i] <= delayed_q[i-1];
      if (start_i && !late_i) read_q <= read;
      if (delayed_valid_q[LevelCycles-1]) read_q <= delayed_q[LevelCycles-1];
    end
    if (custom_due) read_q <= custom_read;
    if (!rst_ni) {tag_o.sources, read_q.flits, delayed_valid_q} <= '0;
  end

`ifndef SYNTHESIS
  segment_head_t rx_head;
  assign rx_head = rx_flit_i[$bits(segment_head_t)-1:0];

  SegmentFitsItsSlot :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      rx_kind_i == RxSegmentHead && !rx_head.segment.slot.windowed |-> 32'(rx_head.link.flits) <= SlotFlits);
  ReadsNeverOverlap :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      (start_i && !late_i) || delayed_valid_q[LevelCycles-1] || custom_due |-> read_q.flits <= 1);
`endif
endmodule
