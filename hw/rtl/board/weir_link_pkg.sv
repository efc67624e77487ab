// What the two directions of a board's port share.
package weir_link_pkg;
  import weir_pkg::*;
  import weir_board_pkg::*;

  // What may still come out of the switch after its output is told to hold: a packet, and the pipeline before it.
  localparam int unsigned HoldFlits = PacketFlits + 16;

  // One packet leaves while the next comes in, and then there is still no need to hold.
  localparam int unsigned FifoFlits = 2 ** $clog2(2 * (PacketFlits + 8) + HoldFlits);

  // Flits of router buffer that a receiver has freed since reset, modulo 65,536.
  typedef logic [15:0] total_t;
  typedef total_t [Vcs-1:0] totals_t;

  typedef struct packed {
    logic stalled;
    logic dropped;
  } faults_t;

  function automatic logic is_credit_frame(credit_frame_t frame);
    return frame.kind == '1;
  endfunction
endpackage
