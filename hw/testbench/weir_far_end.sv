// What is at the other end of one of the board's links. It sends the port's recorded packets within their
// credits, expects the recorded answers in any order, and gives credits back. It also pauses, stalls, and slips
// in frames that the port must drop.
module weir_far_end
  import weir_pkg::*;
  import weir_switch_pkg::*;
  import weir_board_pkg::*;
  import weir_link_pkg::*;
  import weir_vectors_pkg::*;
#(
    parameter int Port = 0
) (
    input logic running_i,
    input int buffer_i,  // flits for each virtual channel, at either end
    input int released_i,  // the next table write; what comes before it may be sent
    output int missing_o,  // the first vector that has yet to come out
    output int packets_o,
    output logic spoilt_o,  // it has sent a bad frame
    output logic settled_o,  // nothing is left to send, to be credited or to be explained

    input logic rx_clk_i,
    output logic rx_tvalid_o,
    output flit_t rx_tdata_o,
    output logic rx_tlast_o,
    output logic rx_tuser_o,
    input logic rx_tready_i,

    input logic tx_clk_i,
    input logic tx_tvalid_i,
    input flit_t tx_tdata_i,
    input logic tx_tlast_i,
    output logic tx_tready_o
);
  function automatic int find(int from, kind_e kind);
    for (int index = from; index < vectors.size(); index++) begin
      vector_t vector = vectors[index];
      if (vector.kind == kind && vector.port == Port) return index;
    end
    return vectors.size();
  endfunction

  function automatic flit_t flit_at(int index);
    vector_t vector = vectors[index];
    return vector.data;
  endfunction

  function automatic logic one_in(int chances);
    return $urandom % chances == 0;
  endfunction

  // Flits of router buffer, each way.
  totals_t sent = '0, freed = '0, received = '0, returned = '0;

  typedef struct packed {
    logic  damaged;
    logic  last;
    flit_t flit;
  } beat_t;

  beat_t beats[$];
  int next_in = -1, missing = 0;

  // A segment may go once the last one that came out here for the same place in a ring has come again.
  int last_out[2*WindowSlots], scanned = -1;

  function automatic int ring_place(segment_head_t head);
    return (head.segment.slot.windowed ? WindowSlots : 0) + int'(head.segment.slot.position);
  endfunction

  function automatic logic slot_is_free();
    if (scanned < 0) begin
      foreach (last_out[place]) last_out[place] = -1;
      scanned = find(0, FlitOut);
    end
    while (scanned < next_in) begin
      segment_head_t head = segment_head_t'(flit_at(scanned));
      if (head.link.kind == PacketSegment) last_out[ring_place(head)] = scanned;
      repeat (int'(head.link.flits) + 1) scanned = find(scanned + 1, FlitOut);
    end
    return last_out[ring_place(segment_head_t'(flit_at(next_in)))] < missing;
  endfunction

  // In turn: a frame that the MAC calls damaged, one that ends early, and one that goes on too long.
  int spoilt = 0;
  function automatic void queue_bad_frame();
    link_header_t header = '{kind: PacketMessage, flits: 1, default: '0};
    int length = spoilt % 3 == 0 ? 2 : spoilt % 3 == 1 ? 1 : 2 * FifoFlits;
    for (int beat = 1; beat <= length; beat++)
      beats.push_back({spoilt % 3 == 0 && beat == length, beat == length, flit_t'(header)});
    spoilt++;
  endfunction

  function automatic void queue_packet();
    link_header_t header = link_header_t'(flit_at(next_in));
    total_t unfreed = sent[header.vc] - freed[header.vc];
    if (header.kind == PacketSegment) begin
      if (!slot_is_free()) return;
    end else begin
      if (int'(unfreed) + int'(header.flits) >= buffer_i) return;
      sent[header.vc] += total_t'(header.flits) + 1'b1;
    end
    if (Port % 2 == 0 && spoilt < 6 && one_in(8)) queue_bad_frame();
    for (int beat = 0; beat <= int'(header.flits); beat++) begin
      beats.push_back({1'b0, beat == int'(header.flits), flit_at(next_in)});
      next_in = find(next_in + 1, FlitIn);
    end
  endfunction

  always @(posedge rx_clk_i) begin
    if (!running_i) rx_tvalid_o <= 1'b0;
    else if (!rx_tvalid_o || rx_tready_i) begin
      if (next_in < 0) next_in = find(0, FlitIn);
      if (beats.size() == 0 && returned != received && one_in(Port % 2 == 0 ? 2 : 32)) begin
        automatic credit_frame_t frame = '{kind: '1, totals: 64'(received), default: '0};
        returned = received;
        beats.push_back({2'b01, flit_t'(frame)});
      end
      if (beats.size() == 0 && next_in < released_i) queue_packet();
      rx_tvalid_o <= 1'b0;
      if (beats.size() != 0 && !one_in(16)) begin
        automatic beat_t beat = beats.pop_front();
        {rx_tvalid_o, rx_tuser_o, rx_tlast_o, rx_tdata_o} <= {1'b1, beat};
      end
    end
    spoilt_o <= spoilt != 0;
  end

  // An output's offer of a rate depends on the cycle in which the packet passes, and a combined segment has the
  // claim of the child that came last. So both are left out.
  function automatic string text_of_header(flit_t flit);
    rate_head_t head = rate_head_t'(flit);
    if (head.link.kind == PacketSegment || (head.link.kind == PacketRate && !head.rate.is_answer))
      flit[$bits(link_header_t)+:$bits(bid_t)] = '0;
    if (head.link.kind == PacketSegment) flit[$bits(link_header_t)+$bits(bid_t)+:$bits(claim_t)] = '0;
    return $sformatf("%h", flit);
  endfunction

  int unexplained[string];
  string arriving = "", expected = "";
  int next_out = -1, packets = 0, stall = 0;

  function automatic void expect_next();
    link_header_t header;
    missing = next_out;
    if (missing == vectors.size()) return;
    header   = link_header_t'(flit_at(missing));
    expected = text_of_header(flit_at(missing));
    repeat (int'(header.flits)) begin
      next_out = find(next_out + 1, FlitOut);
      expected = {expected, $sformatf("%h", flit_at(next_out))};
    end
    next_out = find(next_out + 1, FlitOut);
  endfunction

  function automatic void take_flit();
    link_header_t  header = link_header_t'(tx_tdata_i);
    credit_frame_t frame = credit_frame_t'(tx_tdata_i);
    if (arriving != "") begin
      arriving = {arriving, $sformatf("%h", tx_tdata_i)};
    end else if (is_credit_frame(frame) && tx_tlast_i) begin
      freed = totals_t'(frame.totals);
      return;
    end else begin
      arriving = text_of_header(tx_tdata_i);
      // For long enough to fill the port's queue.
      if (int'(header.flits) == PacketFlits && one_in(4)) stall = 3 * FifoFlits;
      if (header.kind != PacketSegment) received[header.vc] += total_t'(header.flits) + 1'b1;
      if (int'(total_t'(received[header.vc] - returned[header.vc])) > buffer_i)
        $fatal(1, "FAIL %s: port %0d sends without credit", file_name, Port);
    end
    if (!tx_tlast_i) return;
    unexplained[arriving] = unexplained.exists(arriving) != 0 ? unexplained[arriving] + 1 : 1;
    arriving = "";
  endfunction

  always @(posedge tx_clk_i) begin
    if (running_i) begin
      if (next_out < 0) begin
        next_out = find(0, FlitOut);
        expect_next();
      end
      if (arriving != "" && tx_tvalid_i !== 1'b1) $fatal(1, "FAIL %s: port %0d leaves a gap", file_name, Port);
      if (tx_tvalid_i && tx_tready_o) take_flit();
      if (missing < vectors.size() && unexplained.num() != 0 && unexplained.exists(expected) != 0) begin
        if (unexplained[expected] == 1) unexplained.delete(expected);
        else unexplained[expected] = unexplained[expected] - 1;
        packets++;
        expect_next();
      end
    end
    if (stall != 0) stall--;
    tx_tready_o <= running_i && stall == 0 && !one_in(8);
    missing_o <= missing;
    packets_o <= packets;
    settled_o <= next_in == vectors.size() && sent == freed && unexplained.num() == 0 && arriving == "";
  end
endmodule
