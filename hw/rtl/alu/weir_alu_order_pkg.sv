// Decides which of two elements leads: the winner of a minimum or maximum, or the addend of greater
// magnitude in a float sum. One comparator a word serves every type and all of these operators.
package weir_alu_order_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;
  import weir_alu_format_pkg::*;

  localparam logic [15:0] Maxima  /*verilator public*/ = 1 << OpMax | 1 << OpMaxloc;

  // All ones in the elements where the right operand leads. Equal elements and NaNs go either way.
  function automatic alu_word_t right_leads(operator_e op, element_type_e element, alu_word_t left,
                                            alu_word_t right);
    /*verilator no_inline_task*/
    // Only the top bit of each element counts in these. It survives the subtraction unless the rest borrows.
    alu_word_t tops = top_bits(element);
    alu_word_t right_greater = ~((left | tops) - (right & ~tops));
    if (op_in(op, AluExtrema)) begin
      alu_word_t opposite = left ^ right;
      alu_word_t by_sign = type_in(element, AluUnsigned) ? right : left;
      alu_word_t by_rest = type_in(element, AluFloats) ? right_greater ^ left : right_greater;
      right_greater = (opposite & by_sign) | (~opposite & by_rest);
      if (!op_in(op, Maxima)) right_greater = ~right_greater;
    end
    return spread(element, right_greater);
  endfunction

  // For minloc and maxloc. A NaN beats a number, and the lower index settles a tie.
  function automatic logic right_pair_leads(format_t format, alu_word_t left, alu_word_t right,
                                            int left_index, int right_index, logic right_value_leads);
    logic left_nan = is_nan(format, left);
    logic right_nan = is_nan(format, right);
    if (left == right || (left_nan && right_nan)) right_pair_leads = right_index < left_index;
    else right_pair_leads = right_nan || (!left_nan && right_value_leads);
  endfunction

  // The same for the two words of one wide pair or of two narrow ones, given how their values compare.
  function automatic logic [1:0] right_pairs_lead(element_type_e element, alu_word_t [1:0] left,
                                                  alu_word_t [1:0] right, logic [1:0] right_values_lead);
    /*verilator no_inline_task*/
    format_t format = type_in(element, AluFloats) ? format_in(0, element) : '0;
    logic [1:0] leads;
    if (type_in(element, AluBits64)) begin
      leads = {2{right_pair_leads(format & Float64Only, left[0], right[0],
                                  left[1][31:0], right[1][31:0], right_values_lead[0])}};
    end else begin
      for (int w = 0; w < 2; w++) begin
        leads[w] = right_pair_leads(format & Float32Only, 64'(left[w][31:0]),
                                    64'(right[w][31:0]), left[w][63:32], right[w][63:32],
                                    right_values_lead[w]);
      end
    end
    return leads;
  endfunction
endpackage
