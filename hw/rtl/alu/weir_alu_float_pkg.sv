// The steps of a float sum, a word at a time, after `major` has been given the greater magnitudes.
//
// A significand in flight has a carry bit above it and guard, round and sticky bits below. That still
// fits its element's place in a word, so all formats share the pipeline's registers.
package weir_alu_float_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;

  // Marks a distance whose sum cancelled to zero, which is positive.
  localparam int unsigned Cancelled = 7;

  // Makes `major` the canonical NaN where the result is a NaN. Minima and maxima end with this step.
  function automatic alu_word_t settle_nans(operator_e op, element_type_e element, alu_word_t major,
                                            alu_word_t minor);
    /*verilator no_inline_task*/
    alu_word_t settled = major;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      logic holds_index = lane != 0 && op_in(op, AluLocated);
      if (format != 0 && !holds_index) begin
        alu_word_t a = read_lane(lane, format, major);
        alu_word_t b = read_lane(lane, format, minor);
        logic opposite_infinities = !is_finite(format, b) && ((a ^ b) & sign_bit(format)) != 0;
        if (is_nan(format, a) || is_nan(format, b) || opposite_infinities && op_in(op, 1 << OpSum)) begin
          settled = write_lane(lane, format, settled, canonical_nan(format));
        end
      end
    end
    return settled;
  endfunction

  // The signs of `minor`, and its significands at the scale of `major`.
  function automatic alu_word_t align(element_type_e element, alu_word_t major, alu_word_t minor);
    /*verilator no_inline_task*/
    alu_word_t aligned = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t b = read_lane(lane, format, minor);
        exponent_t gap = scale_of(format, read_lane(lane, format, major)) - scale_of(format, b);
        logic [5:0] distance = gap > 63 ? 63 : gap[5:0];
        alu_word_t addend = significand_of(format, b) << 3;
        logic sticky = (addend & ~('1 << distance)) != 0;
        aligned = write_lane(lane, format, aligned, b & sign_bit(format) | addend >> distance | 64'(sticky));
      end
    end
    return aligned;
  endfunction

  typedef struct packed {
    distances_t distances;  // to the left, to bring the leading one to the carry bit or to stay subnormal
    alu_word_t significands;
  } unrounded_t;

  function automatic void add(element_type_e element, alu_word_t major, alu_word_t aligned,
                              output unrounded_t sums);
    /*verilator no_inline_task*/
    alu_word_t significands = '0;
    distances_t distances = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t a = read_lane(lane, format, major);
        alu_word_t b = read_lane(lane, format, aligned);
        logic subtract = ((a ^ b) & sign_bit(format)) != 0;
        alu_word_t addend = b & ~sign_bit(format) ^ {64{subtract}};
        alu_word_t sum = (significand_of(format, a) << 3) + addend + 64'(subtract) & (fraction_mask(format) << 5 | 31);
        logic [5:0] zeros = below_hidden_bit(format, sum) + 4;
        exponent_t scale = scale_of(format, a);
        significands = write_lane(lane, format, significands, sum);
        distances[lane][5:0] = 11'(zeros) < scale ? zeros : scale[5:0];
        distances[lane][Cancelled] = subtract && sum == 0;
      end
    end
    sums = {distances, significands};
  endfunction

  // Normalises, and rounds to nearest even. `major` gives signs and scales, or a result that is not finite.
  function automatic alu_word_t round(element_type_e element, alu_word_t major, alu_word_t significands,
                                      distances_t distances);
    /*verilator no_inline_task*/
    alu_word_t rounded = major;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t a = read_lane(lane, format, major);
        logic [5:0] distance = 6'(distances[lane]);
        alu_word_t normal = read_lane(lane, format, significands) << distance;
        logic up = normal[3] & (normal[4] | normal[2:0] != 0);
        exponent_t scale = scale_of(format, a);
        exponent_t exponent = (normal >> 4 & hidden_bit(format)) != 0 ? scale - 11'(distance) + 1 : 0;
        // A carry out of the fraction raises the exponent, if need be to infinity.
        alu_word_t magnitude = (exponent_field(format, exponent) | normal >> 4 & fraction_mask(format)) + 64'(up);
        alu_word_t sign = distances[lane][Cancelled] ? '0 : a & sign_bit(format);
        if (distance == 0 && scale == (top_exponent(format) & ~11'd1)) magnitude = infinity(format);
        if (is_finite(format, a)) rounded = write_lane(lane, format, rounded, sign | magnitude);
      end
    end
    return rounded;
  endfunction
endpackage
