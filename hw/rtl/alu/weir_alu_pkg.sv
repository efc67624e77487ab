// The vector ALU's latency, and how it divides a flit into 64-bit words and those into elements.
//
// Two habits in the ALU's packages let Verilator 5.006 count their lines: each makes a constant public,
// and no function returns from inside a branch. Costly alternatives stand in a `case`, because it would
// compute all the arms of an `if` that only chooses a value.
package weir_alu_pkg;
  import weir_pkg::*;

  localparam int unsigned AluLatency  /*verilator public*/ = 4;
  localparam int unsigned AluWords = FlitBits / 64;

  typedef logic [63:0] alu_word_t;
  typedef alu_word_t [AluWords-1:0] alu_words_t;

  // Sets of operators and of types, a bit for each, like Operators and Types.
  localparam logic [15:0] AluLocated = 1 << OpMinloc | 1 << OpMaxloc;
  localparam logic [15:0] AluExtrema = 1 << OpMin | 1 << OpMax | AluLocated;

  localparam logic [15:0] AluBits8 = 1 << TypeInt8 | 1 << TypeUint8;
  localparam logic [15:0] AluBits16 =
      1 << TypeInt16 | 1 << TypeUint16 | 1 << TypeFloat16 | 1 << TypeBfloat16;
  localparam logic [15:0] AluBits32 = 1 << TypeInt32 | 1 << TypeUint32 | 1 << TypeFloat32;
  localparam logic [15:0] AluBits64 = 1 << TypeInt64 | 1 << TypeUint64 | 1 << TypeFloat64;
  localparam logic [15:0] AluUnsigned =
      1 << TypeUint8 | 1 << TypeUint16 | 1 << TypeUint32 | 1 << TypeUint64;
  localparam logic [15:0] AluFloats =
      1 << TypeFloat16 | 1 << TypeBfloat16 | 1 << TypeFloat32 | 1 << TypeFloat64;

  // These are constantly false for what the configuration lacks, so that its logic is not built.
  function automatic logic op_in(operator_e op, logic [15:0] members);
    return (Operators & members) != 0 && 1'((Operators & members) >> op);
  endfunction

  function automatic logic type_in(element_type_e element, logic [15:0] members);
    return (Types & members) != 0 && 1'((Types & members) >> element);
  endfunction

  // The top bit of every element of a word.
  function automatic alu_word_t top_bits(element_type_e element);
    if (type_in(element, AluBits64)) top_bits = {1'b1, 63'b0};
    else if (type_in(element, AluBits16)) top_bits = {4{16'h8000}};
    else if (type_in(element, AluBits8)) top_bits = {8{8'h80}};
    else top_bits = {2{32'h8000_0000}};
  endfunction

  // Fills each element with its top bit.
  function automatic alu_word_t spread(element_type_e element, alu_word_t flags);
    if (type_in(element, AluBits64)) spread = {64{flags[63]}};
    else if (type_in(element, AluBits16)) for (int b = 0; b < 64; b += 16) spread[b+:16] = {16{flags[b+15]}};
    else if (type_in(element, AluBits8)) for (int b = 0; b < 64; b += 8) spread[b+:8] = {8{flags[b+7]}};
    else spread = {{32{flags[63]}}, {32{flags[31]}}};
  endfunction
endpackage
