// The operations that end in one cycle: integer sums, and the logical and bitwise operators.
package weir_alu_integer_pkg;
  import weir_pkg::*;
  import weir_alu_pkg::*;

  localparam logic [15:0] Logical  /*verilator public*/ =
      1 << OpLogicalAnd | 1 << OpLogicalOr | 1 << OpLogicalXor;

  // One adder serves every width: with the top bits left out, no carry leaves its element.
  function automatic alu_word_t wrapping_sum(element_type_e element, alu_word_t left, alu_word_t right);
    alu_word_t tops = top_bits(element);
    return ((left & ~tops) + (right & ~tops)) ^ ((left ^ right) & tops);
  endfunction

  // Each element as 0 or 1.
  function automatic alu_word_t truth(element_type_e element, alu_word_t word);
    alu_word_t any = '0;
    for (int b = 0; b < 64; b += 8) any[b] = word[b+:8] != 0;
    if (!type_in(element, AluBits8)) any = (any | any >> 8) & {4{16'd1}};
    if (type_in(element, AluBits32 | AluBits64)) any = (any | any >> 16) & {2{32'd1}};
    if (type_in(element, AluBits64)) any = (any | any >> 32) & 64'd1;
    return any;
  endfunction

  function automatic alu_word_t bitwise(operator_e op, alu_word_t left, alu_word_t right);
    if (op_in(op, 1 << OpBitAnd | 1 << OpLogicalAnd)) bitwise = left & right;
    else if (op_in(op, 1 << OpBitXor | 1 << OpLogicalXor)) bitwise = left ^ right;
    else bitwise = left | right;
  endfunction

  function automatic alu_word_t combine(operator_e op, element_type_e element, alu_word_t left,
                                        alu_word_t right);
    /*verilator no_inline_task*/
    case (1'b1)
      op_in(op, 1 << OpSum) && type_in(element, ~AluFloats): combine = wrapping_sum(element, left, right);
      op_in(op, Logical): combine = bitwise(op, truth(element, left), truth(element, right));
      default: combine = bitwise(op, left, right);
    endcase
  endfunction
endpackage
