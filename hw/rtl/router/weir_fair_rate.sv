// One output's max-min fair share, with no state for a flow. Each flow claims a share of the one link that limits
// it and its rate on all others, and says so whenever that changes. So three sums describe the link:
//
//   level = (capacity - what no rate covers - the rates of flows limited elsewhere) / the flows limited here
//
// An offer follows in the same cycle from the sums as they were four cycles before. The sums wrap, so they are
// right again as soon as the flows fit.
module weir_fair_rate
  import weir_pkg::*;
  import weir_switch_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input write_t write_i,
    input logic write_here_i,

    input logic tick_i,  // a period ends; the flit of this cycle is not metered
    input logic unpaced_i,  // the link carries a flit that no rate covers
    output logic metering_o,  // a tick would change something

    input  asking_t asking_i,
    output bid_t    offer_o,
    output logic    busy_o
);
  typedef logic [15:0] rate_t;
  typedef logic [15:6] coarse_t;  // the upper bits of a rate
  typedef logic [12:0] count_t;
  typedef logic signed [16:0] level_t;

  localparam rate_t FlitRate = 17;  // one flit in a period of 3,840 cycles
  localparam int unsigned MostCounted = 4095;  // more flows get the share of this many

  // A link that limits no flow and is this close to full offers this much more. Else flows would go back and forth
  // between it and their own bottlenecks for ever.
  localparam level_t Tolerance = 15;

  rate_t reciprocals[MostCounted+1];
  initial for (int n = 0; n <= MostCounted; n++) reciprocals[n] = n < 2 ? '1 : rate_t'(65536 / n);

  function automatic rate_t reciprocal(count_t count);
    return count[12] ? rate_t'(65536 / MostCounted) : reciprocals[count[11:0]];
  endfunction

  logic [15:0] name_q;
  coarse_t capacity_q, available_q;
  rate_t meter_q;
  logic [1:0] metered_q;  // in the last period, and in this one
  logic loading_q;  // a new capacity takes effect as if a period had ended

  count_t sharers_q, crowd_q;  // the flows that are limited here, and all
  logic [22:0] elsewhere_q;  // negated

  level_t level_q;
  rate_t  least_q;
  logic   unshared_q;

  // A tree cannot carry its earlier claim, for that differs from link to link. It is kept with its window.
  // Its rate loses three bits, so that an entry fits the narrowest distributed RAM.
  logic [13:0] trees[Windows];
  logic [Windows-1:0] tree_counted_q;

  logic was_counted, was_sharing;  // the second means nothing without the first
  rate_t earlier_rate;  // of a flow that was counted, and not sharing

  // A flow that is limited elsewhere would get (level * sharers + its rate) / (sharers + 1). That lies between its
  // rate and the level, and so does the mean of the two, which needs no divider. No flow is offered less than an equal
  // share, and a new one no more.
  always_comb begin
    automatic logic signed [17:0] offer = '0;
    automatic logic is_more = 1'b0, is_lower = 1'b0, is_free = 1'b0;
    {was_counted, was_sharing, earlier_rate} = 'x;
    offer_o = asking_i.offer;
    if (asking_i.valid) begin
      was_counted = asking_i.is_tree ? tree_counted_q[asking_i.window] : asking_i.earlier.counted;
      {was_sharing, earlier_rate} = asking_i.is_tree ? {trees[asking_i.window], 3'b0} :
          {asking_i.earlier.bid.link == name_q, asking_i.earlier.bid.rate};
      offer = 18'(level_q) + 18'(earlier_rate);
      offer = was_sharing ? 18'(level_q) : unshared_q ? offer : offer >>> 1;
      // Side by side, these comparisons take half the levels of LUTs.
      is_more = was_counted && !offer[17] && offer[16:0] >= 17'(least_q);
      is_lower = is_more ? offer[16:0] < 17'(asking_i.offer.rate) : least_q < asking_i.offer.rate;
      // A tree rises too slowly to take a full link from flows that are limited elsewhere, so it may overload it.
      is_free = asking_i.is_tree && was_counted && unshared_q && level_q >= 0;
      if (asking_i.wants_offer && !is_free && is_lower) begin
        offer_o = '{link: name_q, rate: is_more ? rate_t'(offer) : least_q};
      end
    end
  end

  logic [2:0] stage_q;
  rate_t earlier_q, later_q;  // what the flow adds to the rates of those limited elsewhere
  logic signed [1:0] sharers_step_q, crowd_step_q;
  logic signed [16:0] spare_q;
  rate_t per_sharer_q, per_flow_q, divided_q;
  logic no_sharers_q;

  assign busy_o = stage_q != '0 || loading_q;
  assign metering_o = metered_q != '0;

  always_ff @(posedge clk_i) begin
    stage_q <= {stage_q[1:0], asking_i.valid};
    if (asking_i.valid) begin
      automatic claim_t later = asking_i.later;
      automatic logic is_sharing = later.bid.link == name_q;
      earlier_q <= was_counted && !was_sharing ? earlier_rate : '0;
      later_q <= later.counted && !is_sharing ? later.bid.rate : '0;
      if (asking_i.is_tree) later_q[2:0] <= '0;
      sharers_step_q <= 2'(later.counted && is_sharing) - 2'(was_counted && was_sharing);
      crowd_step_q <= 2'(later.counted) - 2'(was_counted);
      if (asking_i.is_tree) begin
        trees[asking_i.window] <= {is_sharing, later.bid.rate[15:3]};
        tree_counted_q[asking_i.window] <= later.counted;
      end
    end
    if (stage_q[0]) begin
      automatic logic signed [16:0] step = 17'(earlier_q) - 17'(later_q);
      elsewhere_q <= elsewhere_q + 23'(step);
      sharers_q <= sharers_q + count_t'(sharers_step_q);
      crowd_q <= crowd_q + count_t'(crowd_step_q);
    end
    if (stage_q[1]) begin
      automatic logic [22:0] spare = 23'({available_q, 6'b0}) + elsewhere_q;
      spare_q <= spare[22:16] inside {'0, '1} ? spare[16:0] : {1'b1, rate_t'(0)};
      divided_q <= {available_q, 6'b0};
      per_sharer_q <= reciprocal(sharers_q);
      per_flow_q <= reciprocal(crowd_q);
      no_sharers_q <= sharers_q == '0;
    end
    if (stage_q[2]) begin
      automatic logic signed [33:0] shared = spare_q * $signed({1'b0, per_sharer_q});
      automatic logic [31:0] least = divided_q * per_flow_q;
      level_q <= no_sharers_q && spare_q[16:4] inside {'0, '1} ? Tolerance : shared[32:16];
      least_q <= least[31:16];
      unshared_q <= no_sharers_q;
    end

    // However much is metered, the flows keep a sixteenth of the link.
    loading_q <= 1'b0;
    if (tick_i || loading_q) begin
      automatic logic [16:6] left = 11'(capacity_q) - 11'(meter_q[15:6]);
      available_q <= left[16] || left[15:12] == '0 ? coarse_t'(4096 >> 6) : left[15:6];
      meter_q <= '0;
      metered_q <= {metered_q[0], 1'b0};
      if (metering_o || loading_q) stage_q[1] <= 1'b1;
    end else if (unpaced_i) begin
      meter_q <= meter_q + FlitRate;
      metered_q[0] <= 1'b1;
    end

    if (write_here_i && write_i.target == TableCapacity) begin
      automatic capacity_row_t row = write_i.row[$bits(capacity_row_t)-1:0];
      {name_q, capacity_q} <= {row.link, row.rate[15:6]};
    end
    if (!rst_ni || (write_here_i && write_i.target == TableCapacity)) begin
      {elsewhere_q, sharers_q, crowd_q, tree_counted_q, meter_q, metered_q} <= '0;
      stage_q <= '0;
      loading_q <= 1'b1;
    end
    if (!rst_ni) {name_q, capacity_q} <= '0;
  end
endmodule
