// The steps of a product, a word at a time. One array of 16-bit multipliers serves integers and floats.
// A float product ends in the rounding step of a sum.
package weir_alu_product_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;
  import weir_alu_float_pkg::*;

  // Up to the end of the last lane's float16 product.
  typedef logic [117:0] wide_t;

  typedef struct packed {
    logic [3:0][3:0][31:0] digits;  // of the left operand's 16-bit digits with the right one's
    logic [3:0][7:0] odd_bytes;  // the 8-bit products that `digits` does not hold
    distances_t zeros;  // that lead a subnormal operand
    alu_word_t left;
    alu_word_t right;
  } partials_t;

  typedef struct packed {
    wide_t products;  // in places twice as wide as their elements
    distances_t distances;  // to the right, to make an unrounded significand of a product
    alu_word_t major;  // floats: a sign and a scale, or a result that is not finite; bytes: the odd ones
  } products_t;

  function automatic void multiply_digits(element_type_e element, alu_word_t left, alu_word_t right,
                                          output partials_t partials);
    /*verilator no_inline_task*/
    alu_word_t x = left;
    alu_word_t y = right;
    logic [3:0][3:0][31:0] digits = '0;
    logic [3:0][7:0] odd_bytes;
    distances_t zeros = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t a = significand_of(format, read_lane(lane, format, left));
        alu_word_t b = significand_of(format, read_lane(lane, format, right));
        // If both are subnormal, the product underflows whatever this says.
        zeros[lane] = 8'(below_hidden_bit(format, (a & hidden_bit(format)) != 0 ? b : a));
        x = write_lane(lane, format, x, a);
        y = write_lane(lane, format, y, b);
      end
    end
    for (int i = 0; i < 4; i++) begin
      odd_bytes[i] = left[16*i+8+:8] * right[16*i+8+:8];
      for (int j = 0; j < 4; j++) begin
        if (i == j || type_in(element, i / 2 == j / 2 ? AluBits32 | AluBits64 : AluBits64)) begin
          digits[i][j] = 32'(x[16*i+:16]) * 32'(y[16*j+:16]);
        end
      end
    end
    partials = {digits, odd_bytes, zeros, left, right};
  endfunction

  function automatic void sum_digits(element_type_e element, partials_t partials, output products_t sums);
    /*verilator no_inline_task*/
    wide_t products = '0;
    distances_t distances = '0;
    alu_word_t major = '0;
    // Partial products on one diagonal do not overlap, so each diagonal is one addend.
    for (int diagonal = -3; diagonal <= 3; diagonal++) begin
      wide_t addend = '0;
      for (int i = 0; i < 4; i++) begin
        for (int j = 0; j < 4; j++) if (i - j == diagonal) addend |= wide_t'(partials.digits[i][j]) << 16 * (i + j);
      end
      products += addend;
    end
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (type_in(element, AluBits8)) major[16*lane+8+:8] = partials.odd_bytes[lane];
      if (format != 0) begin
        alu_word_t a = read_lane(lane, format, partials.left);
        alu_word_t b = read_lane(lane, format, partials.right);
        logic finite = is_finite(format, a) && is_finite(format, b);
        logic zero = (a & ~sign_bit(format)) == 0 || (b & ~sign_bit(format)) == 0;
        logic signed [12:0] unshifted = 13'(scale_of(format, a)) + 13'(scale_of(format, b)) - (13'(top_exponent(format)) >> 1);
        logic signed [12:0] scale = unshifted - 13'(partials.zeros[lane]);
        logic [12:0] distance = 13'(fraction_bits(format)) - (scale > 0 ? 13'(partials.zeros[lane]) : unshifted - 1);
        alu_word_t head = (a ^ b) & sign_bit(format);
        if (is_nan(format, a) || is_nan(format, b) || zero && !finite) head = canonical_nan(format);
        else if (!finite || scale >= signed'(13'(top_exponent(format)))) head |= infinity(format);
        else if (scale > 0) head |= exponent_field(format, scale[10:0]);
        major = write_lane(lane, format, major, head);
        distances[lane] = distance > 127 ? 127 : distance[7:0];
      end
    end
    sums = {products, distances, major};
  endfunction

  // The low halves of integer products, or the signs and scales of float products.
  function automatic alu_word_t product_major(element_type_e element, logic [111:0] products, alu_word_t major);
    /*verilator no_inline_task*/
    alu_word_t digits = {products[96+:16], products[64+:16], products[32+:16], products[0+:16]};
    if (type_in(element, AluFloats)) return major;
    if (type_in(element, AluBits8)) return major | digits & {4{16'h00ff}};
    if (type_in(element, AluBits16)) return digits;
    if (type_in(element, AluBits32)) return {products[64+:32], products[0+:32]};
    return products[63:0];
  endfunction

  function automatic void shorten(element_type_e element, wide_t products, distances_t distances,
                                  output unrounded_t shortened);
    /*verilator no_inline_task*/
    alu_word_t significands = '0;
    distances_t to_carry_bit = '0;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      format_t format = format_in(lane, element);
      if (format != 0) begin
        alu_word_t low = 64'(products >> 32 * lane) & by_format(format, '1, (1 << 48) - 1, (1 << 16) - 1, (1 << 22) - 1);
        logic [108:0] product = {format.float64 ? products[105:64] : 42'b0, low, 3'b0};
        logic [6:0] distance = 7'(distances[lane]);
        alu_word_t significand = 64'(product >> distance) | 64'((product & ~('1 << distance)) != 0);
        significands = write_lane(lane, format, significands, significand);
        to_carry_bit[lane][0] = (significand >> 4 & hidden_bit(format)) == 0;
      end
    end
    shortened = {to_carry_bit, significands};
  endfunction
endpackage
