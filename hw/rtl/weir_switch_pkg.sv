// Types and helpers that the switch's blocks share. What software also sees is in weir_pkg.
package weir_switch_pkg;
  import weir_pkg::*;

  typedef logic [FlitBits-1:0] flit_t;
  typedef logic [Ports-1:0] ports_t;
  typedef logic [$clog2(Ports)-1:0] port_t;
  typedef logic [$clog2(Vcs)-1:0] vc_t;
  typedef logic [$clog2(PacketFlits+1)-1:0] flits_t;

  // The low bits of a segment's first flit.
  typedef struct packed {
    segment_header_t segment;
    link_header_t link;
  } segment_head_t;

  // The same of a rate packet.
  typedef struct packed {
    rate_header_t rate;
    link_header_t link;
  } rate_head_t;

  typedef logic [(Windows > 1 ? $clog2(Windows) : 1)-1:0] window_t;
  typedef logic [$clog2(Taps)-1:0] tap_t;

  // A packet before an output's fair-rate unit: a flow's rate packet, or a segment in a tree's window.
  typedef struct packed {
    logic valid;
    logic is_tree;
    logic wants_offer;
    window_t window;  // of a tree
    claim_t earlier;  // of a flow
    claim_t later;
    bid_t offer;
  } asking_t;

  typedef enum logic [2:0] {
    RxNothing,
    RxMessageHead,
    RxMessageBody,
    RxSegmentHead,
    RxSegmentBody
  } rx_e;

  // A register write, as each table sees it.
  typedef struct packed {
    logic valid;
    table_e target;
    ports_t ports;
    logic [RowBits-1:0] row;
  } write_t;

  // A router input sends to this many outputs at once.
  localparam int unsigned Readers = 2;
  typedef logic [Readers-1:0] readers_t;

  // The packet that a router input starts to read, in the cycle after it won an output.
  typedef struct packed {
    flits_t flits;
    vc_t vc;
    logic is_rate;
    logic reader;
  } departure_t;

  // A segment that has reached a port.
  typedef struct packed {
    flits_t flits;
    segment_header_t header;
  } segment_t;

  // One that waits to leave a port, with the window that its group has there.
  typedef struct packed {
    window_t  window;
    segment_t segment;
  } outgoing_t;

  // One pass through the collective unit: contributions up to the parent, or a result down to the children.
  typedef struct packed {
    ports_t sources;
    ports_t givers;  // sources that brought a payload
    ports_t targets;
    ports_t takers;  // targets that get one
    logic [$clog2(Levels+1)-1:0] levels;
    segment_t segment;
  } job_t;

  // Travels through the ALUs beside each flit. There is no flit while `sources` is empty.
  typedef struct packed {
    ports_t sources;
    ports_t takers;
    operator_e op;
    element_type_e element_type;
  } tag_t;

  // Arrays that cross module ports have names: Verilator copies any other kind for each instance, every cycle.
  typedef flit_t port_flits_t[Ports];
  typedef flit_t reader_flits_t[Ports*Readers-1:0];  // else Yosys negates the index, which costs a level
  typedef rx_e port_kinds_t[Ports];
  typedef credit_t port_credits_t[Ports];
  typedef departure_t port_departures_t[Ports];
  typedef segment_t port_segments_t[Ports];
  typedef outgoing_t port_outgoing_t[Ports];
  typedef flit_t tap_flits_t[Taps];
  typedef tag_t tap_tags_t[Taps];

  // One level of a reduction: the operand registers and the ALU.
  localparam int unsigned LevelCycles = weir_alu_pkg::AluLatency + 1;

  // Constantly false in a switch with no custom operators.
  function automatic logic is_custom(operator_e op);
    return CustomOperators != 0 && 32'(op) >= FirstCustomOperator;
  endfunction

  function automatic operator_e custom_operator(int unsigned place);
    return operator_e'(FirstCustomOperator + place);
  endfunction

  // So many levels of an operator. A custom one has a latency of its own.
  function automatic int unsigned cycles_through(operator_e op, int unsigned levels);
    cycles_through = levels * LevelCycles;
    if (is_custom(op)) begin
      for (int c = 0; c < int'(CustomOperators); c++) begin
        if (op == custom_operator(c)) cycles_through = levels * (32'(CustomLatencies[c]) + 1);
      end
    end
  endfunction

  localparam int unsigned MostLevelCycles = MostCustomLatency >= LevelCycles ? MostCustomLatency + 1 : LevelCycles;

  // Segments that one port can hold.
  localparam int unsigned Slots = Groups * GroupSlots + Windows * WindowSlots;

  function automatic logic is_alu(tap_t tap);
    return tap >= tap_t'(Ports);
  endfunction

  function automatic port_t port_of(tap_t tap);
    return port_t'(is_alu(tap) ? tap - tap_t'(Ports) : tap);
  endfunction

  // The ports above the lowest of a set. These use no carry chain, whose ends would cost two levels of LUTs.
  function automatic ports_t above(ports_t ports);
    above = ports << 1;
    for (int step = 0; step < Levels; step++) above |= above << (1 << step);
  endfunction

  function automatic ports_t lowest(ports_t ports);
    return ports & ~above(ports);
  endfunction

  // Round robin: the lowest request in `first`, or else the lowest of all. One-hot.
  function automatic ports_t pick(ports_t requests, ports_t first);
    return (requests & first) != '0 ? lowest(requests & first) : lowest(requests);
  endfunction

  // The ports above that one, with no wait for it.
  function automatic ports_t above_pick(ports_t requests, ports_t first);
    return (requests & first) != '0 ? above(requests & first) : above(requests);
  endfunction

  function automatic port_t index_of(ports_t one_hot);
    logic [63:0] bits;
    bits = 64'(one_hot);
    return port_t'({
      |(bits & {1{{32{1'b1}}, 32'b0}}),
      |(bits & {2{32'hffff0000}}),
      |(bits & {4{16'hff00}}),
      |(bits & {8{8'hf0}}),
      |(bits & {16{4'hc}}),
      |(bits & {32{2'h2}})
    });
  endfunction
endpackage
