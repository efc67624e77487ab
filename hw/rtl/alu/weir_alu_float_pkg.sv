// The steps of a float sum, a word at a time. `major` holds the addends of greater magnitude.
//
// An unrounded significand has a carry bit above it and guard, round and sticky bits below. That still
// fits its element's place in a word, so all formats share the adders and the pipeline's registers.
package weir_alu_float_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;

  // Flags in the spare bits of a distance.
  localparam int unsigned Normal  /*verilator public*/ = 6;  // the result is neither subnormal nor zero
  localparam int unsigned Cancelled = 7;  // the addends cancelled, which gives a positive zero

  // How far apart the scales of two addends are, up to 63.
  function automatic distances_t scale_gaps(element_type_e element, alu_word_t left, alu_word_t right);
    /*verilator no_inline_task*/
    distances_t gaps = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        exponent_t a = scale_of(format, read_lane(lane, format, left));
        exponent_t b = scale_of(format, read_lane(lane, format, right));
        logic [11:0] difference = 12'(a) - 12'(b);
        exponent_t gap = ((b - a) & {11{difference[11]}}) | (difference[10:0] & {11{!difference[11]}});
        gaps[lane][5:0] = gap[5:0] | {6{gap[10:6] != 0}};
      end
    end
    return gaps;
  endfunction

  // Makes `major` the canonical NaN where the result is a NaN. Minima and maxima end with this step.
  function automatic alu_word_t settle_nans(operator_e op, element_type_e element, alu_word_t major,
                                            alu_word_t minor);
    /*verilator no_inline_task*/
    format_t format = format_in(0, element);
    alu_word_t tops = top_bits(element);
    alu_word_t lows = by_format(format, 1, {2{32'd1}}, {4{16'd1}}, {4{16'd1}});
    alu_word_t fractions = by_format(format, 64'({52{1'b1}}), {2{32'h7f_ffff}}, {4{16'h7f}}, {4{16'h3ff}});
    alu_word_t nans = ~tops & ~(fractions >> 1 & fractions);
    // In a sum, an infinity in `minor` meets another. With opposite signs, this bit makes a NaN of it.
    alu_word_t opposite = op_in(op, 1 << OpSum) ? spread(element, major ^ minor) & lows : '0;
    // Only a NaN's magnitude carries into the top bit when a full fraction is added.
    alu_word_t carries = ((major & ~tops) + fractions) | (((minor | opposite) & ~tops) + fractions);
    alu_word_t invalid = spread(element, carries);
    if (op_in(op, AluLocated)) invalid &= element_mask(format);  // the rest is an index
    return (major & ~invalid) | (nans & invalid);
  endfunction

  // Unrounded significands at the scales of `major`. A subtraction carries into its element's top bit.
  function automatic alu_word_t align_and_add(element_type_e element, alu_word_t major, alu_word_t minor,
                                              distances_t gaps);
    /*verilator no_inline_task*/
    alu_word_t augends = '0;
    alu_word_t addends = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t a = read_lane(lane, format, major);
        alu_word_t b = read_lane(lane, format, minor);
        logic subtract = signs_differ(format, a, b);
        logic [5:0] gap = 6'(gaps[lane]);
        alu_word_t unaligned = significand_of(format, b) << 3;
        logic sticky = (unaligned & ~('1 << gap)) != 0;
        alu_word_t aligned = unaligned >> gap | 64'(sticky);
        // The augend's lowest bit is free, and completes the addend's two's complement.
        augends |= (significand_of(format, a) << 3 | 64'(subtract)) << 16 * lane;
        addends |= ((aligned ^ {64{subtract}}) & (element_mask(format) >> 1)) << 16 * lane;
      end
    end
    return augends + addends;
  endfunction

  // How far each sum must move left for its leading one to reach the carry bit, or to stay subnormal.
  function automatic distances_t normal_distances(element_type_e element, alu_word_t major, alu_word_t sums);
    /*verilator no_inline_task*/
    distances_t distances = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t sum = read_lane(lane, format, sums);
        logic [5:0] zeros = leading_zeros(format, sum);
        exponent_t scale = scale_of(format, read_lane(lane, format, major));
        logic subnormal = 1'((12'(scale) - 12'(zeros)) >> 11);
        logic zero = (sum & ~sign_bit(format)) == 0;
        logic subtracted = (sum & sign_bit(format)) != 0;
        distances[lane][5:0] = subnormal ? scale[5:0] : zeros;
        distances[lane][Normal] = !zero && !subnormal;
        distances[lane][Cancelled] = zero && subtracted;
      end
    end
    return distances;
  endfunction

  // Normalises, and rounds to nearest even. `major` gives a sign and a scale, or a result that is not finite.
  function automatic alu_word_t round(element_type_e element, alu_word_t major, alu_word_t significands,
                                      distances_t distances);
    /*verilator no_inline_task*/
    alu_word_t truncated = '0;
    alu_word_t increments = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t head = read_lane(lane, format, major);
        exponent_t scale = exponent_of(format, head);
        logic [5:0] distance = 6'(distances[lane]);
        alu_word_t normal = read_lane(lane, format, significands) << distance;
        alu_word_t value = head & sign_bit(format) & {64{!distances[lane][Cancelled]}};
        if (!is_finite(format, head)) begin
          value = head & (sign_bit(format) | canonical_nan(format));
        end else if ((scale | 11'd1) == top_exponent(format) && distance == 0) begin
          value |= infinity(format);  // a carry out of the greatest finite exponent
        end else begin
          exponent_t exponent = (scale + 1 - 11'(distance)) | 11'(scale == 0);
          value |= exponent_field(format, distances[lane][Normal] ? exponent : 0);
          value |= (normal >> 4) & fraction_mask(format);
          increments[16*lane] = normal[3] & (normal[4] | (|normal[2:0]));
        end
        truncated |= value << 16 * lane;
      end
    end
    // A carry out of a fraction raises its exponent, if need be to infinity.
    return truncated + increments;
  endfunction
endpackage
