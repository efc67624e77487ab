// The steps of a product, a word at a time. One array of 16-bit multipliers serves integers and floats.
// A float product ends in the rounding step of a sum.
package weir_alu_product_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;
  import weir_alu_float_pkg::*;

  localparam int Digits  /*verilator public*/ = 4;

  // Whole products, in places twice as wide as their elements. The last is lane 3's of float16.
  typedef logic [117:0] wide_t;

  typedef struct packed {
    logic [Digits-1:0][Digits-1:0][31:0] digits;  // each 16-bit digit on the left times each on the right
    logic [Lanes-1:0][15:0] scales;  // signed; as if both operands were normal
    distances_t zeros;  // that lead a subnormal operand
    alu_word_t heads;  // floats: a sign, or a result that is not finite; bytes: the odd ones' products
  } partials_t;

  typedef struct packed {
    wide_t products;
    distances_t distances;  // to the right, to make an unrounded significand of a product
    alu_word_t heads;  // now with the scales of finite floats
  } products_t;

  function automatic alu_word_t head_of(format_t format, alu_word_t a, alu_word_t b);
    logic finite = is_finite(format, a) && is_finite(format, b);
    logic zero = (a & ~sign_bit(format)) == 0 || (b & ~sign_bit(format)) == 0;
    if (is_nan(format, a) || is_nan(format, b) || (zero && !finite)) head_of = canonical_nan(format);
    else head_of = ((a ^ b) & sign_bit(format)) | (finite ? '0 : infinity(format));
  endfunction

  function automatic logic [5:0] subnormal_zeros(format_t format, alu_word_t value);
    return exponent_of(format, value) == 0 ? leading_zeros(format, (value & fraction_mask(format)) << 4) : 0;
  endfunction

  function automatic void multiply_digits(element_type_e element, alu_word_t left, alu_word_t right,
                                          output partials_t partials);
    /*verilator no_inline_task*/
    logic [Digits-1:0][Digits-1:0][31:0] digits = '0;
    logic [Lanes-1:0][15:0] scales = '0;
    distances_t zeros = '0;
    alu_word_t heads = '0;
    alu_word_t x = left;
    alu_word_t y = right;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t a = read_lane(lane, format, left);
        alu_word_t b = read_lane(lane, format, right);
        logic [12:0] bias = 13'(top_exponent(format)) >> 1;
        // One count is zero, unless both operands are subnormal: then the product underflows anyway.
        zeros[lane][5:0] = subnormal_zeros(format, a) | subnormal_zeros(format, b);
        scales[lane][12:0] = 13'(scale_of(format, a)) + 13'(scale_of(format, b)) - bias;
        if (type_in(element, AluFloats)) begin
          heads |= head_of(format, a, b) << 16 * lane;
          x = write_lane(lane, format, x, significand_of(format, a));
          y = write_lane(lane, format, y, significand_of(format, b));
        end
      end
    end
    for (int i = 0; i < Digits; i++) begin
      if (type_in(element, AluBits8)) heads[16*i+8+:8] = left[16*i+8+:8] * right[16*i+8+:8];
      for (int j = 0; j < Digits; j++) begin
        // Digits of different elements give nothing.
        if (i == j || type_in(element, i / 2 == j / 2 ? AluBits32 | AluBits64 : AluBits64)) begin
          digits[i][j] = 32'(x[16*i+:16]) * 32'(y[16*j+:16]);
        end
      end
    end
    partials = {digits, scales, zeros, heads};
  endfunction

  function automatic void sum_digits(element_type_e element, partials_t partials, output products_t sums);
    /*verilator no_inline_task*/
    wide_t products = '0;
    distances_t distances = '0;
    alu_word_t heads = partials.heads;
    // Partial products on one diagonal do not overlap, so each diagonal is one addend.
    for (int diagonal = 1 - Digits; diagonal < Digits; diagonal++) begin
      wide_t addend = '0;
      for (int i = 0; i < Digits; i++) begin
        for (int j = 0; j < Digits; j++) begin
          if (i - j == diagonal) addend |= wide_t'(partials.digits[i][j]) << 16 * (i + j);
        end
      end
      products += addend;
    end
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        logic [12:0] zeros = 13'(partials.zeros[lane]);
        logic [12:0] scale = partials.scales[lane][12:0] - zeros;
        logic subnormal = scale[12] || scale == 0;
        logic overflows = scale >= 13'(top_exponent(format));
        logic [12:0] to_subnormal = 13'(fraction_bits(format)) + 1 - partials.scales[lane][12:0];
        logic [6:0] to_normal = 7'(fraction_bits(format)) - zeros[6:0];
        distances[lane][6:0] = subnormal ? to_subnormal[6:0] | {7{to_subnormal[12:7] != 0}} : to_normal;
        // The exponent of a head that is not finite is all ones already.
        if (type_in(element, AluFloats) && !subnormal) begin
          heads |= exponent_field(format, scale[10:0] | {11{overflows}}) << 16 * lane;
        end
      end
    end
    sums = {products, distances, heads};
  endfunction

  // Cuts products down to results, for integers, or to what `round` takes, for floats.
  function automatic void shorten(element_type_e element, products_t sums, output alu_word_t major,
                                  output alu_word_t significands, output distances_t distances);
    /*verilator no_inline_task*/
    wide_t products = sums.products;
    alu_word_t digits = {products[96+:16], products[64+:16], products[32+:16], products[0+:16]};
    if (type_in(element, AluFloats)) major = sums.heads;
    else if (type_in(element, AluBits8)) major = sums.heads | (digits & {4{16'h00ff}});
    else if (type_in(element, AluBits16)) major = digits;
    else if (type_in(element, AluBits32)) major = {products[64+:32], products[0+:32]};
    else major = products[63:0];

    significands = '0;
    distances = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        logic [108:0] reach = lane == 0 ? '1 : ~('1 << (lane == 2 ? 51 : 25));  // of the lane's widest format
        logic [108:0] bits = {106'(products >> 32 * lane), 3'b0} & reach;
        logic [108:0] product = bits & (format.float64 ? '1 : format.float32 ? ~('1 << 51) : ~('1 << 25));
        logic [6:0] distance = sums.distances[lane][6:0];
        // A neighbour's bits count only once the whole product is shifted out, and rounds to zero anyway.
        logic sticky = (bits & ~('1 << distance)) != 0;
        alu_word_t significand = 64'(product >> distance) | 64'(sticky);
        significands = write_lane(lane, format, significands, significand);
        distances[lane][Normal] = ((significand >> 3 | significand >> 4) & hidden_bit(format)) != 0;
        distances[lane][0] = (significand >> 4 & hidden_bit(format)) == 0;
      end
    end
  endfunction
endpackage
