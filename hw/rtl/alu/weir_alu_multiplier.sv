// The first two cycles of a product. `products_o` follows `valid_i` by two cycles.
module weir_alu_multiplier
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_product_pkg::*;
(
    input  logic                     clk_i,
    input  logic                     valid_i,
    input  element_type_e            type_i,
    input  alu_words_t               left_i,
    input  alu_words_t               right_i,
    output products_t [AluWords-1:0] products_o
);
  logic valid_q;
  element_type_e type_q;
  partials_t [AluWords-1:0] partials_q;

  always_ff @(posedge clk_i) begin
    if (valid_q) begin
      for (int w = 0; w < AluWords; w++) begin
        automatic products_t products;
        sum_digits(type_q, partials_q[w], products);
        products_o[w] <= products;
      end
    end
    if (valid_i) begin
      for (int w = 0; w < AluWords; w++) begin
        automatic partials_t partials;
        multiply_digits(type_i, left_i[w], right_i[w], partials);
        partials_q[w] <= partials;
      end
      type_q <= type_i;
    end
    valid_q <= valid_i;
  end
endmodule
