// The fields of the four float formats, and the lanes that compute them.
//
// A word has four lanes; lane n takes the element that starts at bit 16n. So lane 0 serves every format,
// lane 2 those of up to 32 bits, and lanes 1 and 3 those of 16. A lane's logic is written once, for 64
// bits. The formats that it cannot hold are constant zeros, and synthesis trims it to its width.
package weir_alu_format_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;

  localparam int unsigned Lanes  /*verilator public*/ = 4;

  // One-hot; all zero in a lane where no float starts.
  typedef struct packed {
    logic float64;
    logic float32;
    logic bfloat16;
    logic float16;
  } format_t;

  localparam format_t Float64Only = '{float64: 1, default: 0};
  localparam format_t Float32Only = '{float32: 1, default: 0};

  typedef logic [10:0] exponent_t;

  // A shift distance for each lane of a word.
  typedef logic [Lanes-1:0][7:0] distances_t;

  // The float types are consecutive, so two bits tell them apart, and a choice by format fits one LUT.
  function automatic logic is_format(element_type_e float_type, element_type_e candidate);
    return Types[candidate] && ((float_type ^ candidate) & 4'd3) == 0;
  endfunction

  function automatic format_t format_in(int unsigned lane, element_type_e float_type);
    case (1'b1)
      is_format(float_type, TypeFloat64): format_in = '{float64: lane == 0, default: 0};
      is_format(float_type, TypeFloat32): format_in = '{float32: lane % 2 == 0, default: 0};
      is_format(float_type, TypeBfloat16): format_in = '{bfloat16: 1, default: 0};
      default: format_in = '{float16: Types[TypeFloat16], default: 0};
    endcase
  endfunction

  function automatic alu_word_t by_format(format_t format, alu_word_t float64, alu_word_t float32,
                                          alu_word_t bfloat16, alu_word_t float16);
    return format.float64 ? float64 : format.float32 ? float32 :
        format.bfloat16 ? bfloat16 : format.float16 ? float16 : '0;
  endfunction

  function automatic logic [5:0] fraction_bits(format_t format);
    return 6'(by_format(format, 52, 23, 7, 10));
  endfunction

  // The exponent of infinities and NaNs.
  function automatic exponent_t top_exponent(format_t format);
    return exponent_t'(by_format(format, 2047, 255, 255, 31));
  endfunction

  function automatic alu_word_t hidden_bit(format_t format);
    return by_format(format, 1 << 52, 1 << 23, 1 << 7, 1 << 10);
  endfunction

  function automatic alu_word_t fraction_mask(format_t format);
    return by_format(format, (1 << 52) - 1, (1 << 23) - 1, (1 << 7) - 1, (1 << 10) - 1);
  endfunction

  function automatic alu_word_t sign_bit(format_t format);
    return by_format(format, 1 << 63, 1 << 31, 1 << 15, 1 << 15);
  endfunction

  function automatic alu_word_t element_mask(format_t format);
    return by_format(format, '1, 64'hffff_ffff, 64'hffff, 64'hffff);
  endfunction

  function automatic alu_word_t read_lane(int unsigned lane, format_t format, alu_word_t word);
    return (word >> 16 * lane) & element_mask(format);
  endfunction

  function automatic alu_word_t write_lane(int unsigned lane, format_t format, alu_word_t word,
                                           alu_word_t value);
    return (word & ~(element_mask(format) << 16 * lane)) | ((value & element_mask(format)) << 16 * lane);
  endfunction

  function automatic exponent_t exponent_of(format_t format, alu_word_t value);
    return exponent_t'(by_format(format, value >> 52, value >> 23 & 255, value >> 7 & 255, value >> 10 & 31));
  endfunction

  function automatic alu_word_t exponent_field(format_t format, exponent_t exponent);
    alu_word_t wide = 64'(exponent);
    return by_format(format, wide << 52, (wide & 255) << 23, (wide & 255) << 7, (wide & 31) << 10);
  endfunction

  // The exponent that weighs the significand: subnormals share that of the least normal number.
  function automatic exponent_t scale_of(format_t format, alu_word_t value);
    exponent_t exponent = exponent_of(format, value);
    return exponent | exponent_t'(exponent == 0);
  endfunction

  function automatic alu_word_t significand_of(format_t format, alu_word_t value);
    return (value & fraction_mask(format)) | (exponent_of(format, value) != 0 ? hidden_bit(format) : '0);
  endfunction

  function automatic logic signs_differ(format_t format, alu_word_t a, alu_word_t b);
    return ((a ^ b) & sign_bit(format)) != 0;
  endfunction

  function automatic logic is_finite(format_t format, alu_word_t value);
    return exponent_of(format, value) != top_exponent(format);
  endfunction

  function automatic logic is_nan(format_t format, alu_word_t value);
    return !is_finite(format, value) && (value & fraction_mask(format)) != 0;
  endfunction

  function automatic alu_word_t infinity(format_t format);
    return exponent_field(format, '1);
  endfunction

  function automatic alu_word_t canonical_nan(format_t format);
    return infinity(format) | hidden_bit(format) >> 1;
  endfunction

  // Of four bits, the last of which changes nothing.
  function automatic logic [1:0] leading_zeros4(logic [2:0] upper);
    return {~upper[2] & ~upper[1], ~upper[2] & (upper[1] | ~upper[0])};
  endfunction

  function automatic logic [3:0] leading_zeros16(logic [15:0] bits);
    case (1'b1)
      bits[15:12] != 0: leading_zeros16 = {2'd0, leading_zeros4(bits[15:13])};
      bits[11:8] != 0: leading_zeros16 = {2'd1, leading_zeros4(bits[11:9])};
      bits[7:4] != 0: leading_zeros16 = {2'd2, leading_zeros4(bits[7:5])};
      default: leading_zeros16 = {2'd3, leading_zeros4(3'(bits >> 1))};
    endcase
  endfunction

  // Counts in a tree, from the top of a value four bits wider than a significand.
  function automatic logic [5:0] leading_zeros(format_t format, alu_word_t value);
    alu_word_t bits = by_format(format, value << 7, value << 36, value << 52, value << 49);
    case (1'b1)
      bits[63:48] != 0: leading_zeros = {2'd0, leading_zeros16(bits[63:48])};
      bits[47:32] != 0: leading_zeros = {2'd1, leading_zeros16(bits[47:32])};
      bits[31:16] != 0: leading_zeros = {2'd2, leading_zeros16(bits[31:16])};
      default: leading_zeros = {2'd3, leading_zeros16(bits[15:0])};
    endcase
  endfunction
endpackage
