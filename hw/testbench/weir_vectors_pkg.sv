// Reads the file that +vectors=FILE names: all that crossed one switch's pins in a run, in the order of time.
//
//   weir-vectors 1 PORTS FLIT_BITS LINES
//   CYCLE KIND PORT HEX
package weir_vectors_pkg;
  import weir_pkg::*;
  import weir_switch_pkg::*;

  typedef enum logic [7:0] {
    Setup = "S",  // a table write before cycle 0; PORT is the table, and HEX 64 bits of ports above 64 of the row
    Write = "W",  // the same, later
    FlitIn = "I",
    FlitOut = "O",
    CreditIn = "C",
    CreditOut = "R"
  } kind_e;

  typedef struct packed {
    longint cycle;
    kind_e kind;
    int port;
    flit_t data;
  } vector_t;

  string   file_name;
  vector_t vectors[$];

  function automatic void read_vectors();
    int file, version, ports, flit_bits, lines, port;
    longint cycle;
    logic [7:0] kind;
    flit_t data;
    if ($value$plusargs("vectors=%s", file_name) == 0) $fatal(1, "give +vectors=FILE");
    file = $fopen(file_name, "r");
    if (file == 0) $fatal(1, "cannot read %s", file_name);
    if ($fscanf(file, "weir-vectors %d %d %d %d", version, ports, flit_bits, lines) != 4 || version != 1)
      $fatal(1, "%s holds no vectors of version 1", file_name);
    if (ports != Ports || flit_bits != FlitBits)
      $fatal(1, "%s is for a switch of %0d ports and %0d bits", file_name, ports, flit_bits);
    while ($fscanf(file, " %d %c %d %h", cycle, kind, port, data) == 4) vectors.push_back({cycle, kind, port, data});
    $fclose(file);
    if (vectors.size() != lines || lines == 0)
      $fatal(1, "%s should have %0d vectors, but %0d can be read", file_name, lines, vectors.size());
  endfunction

  function automatic string place_of(int index);
    return $sformatf("%s:%0d", file_name, index + 2);
  endfunction

  function automatic write_t write_of(vector_t vector);
    return '{valid: 1'b1, target: table_e'(vector.port), ports: vector.data[64+:Ports], row: RowBits'(vector.data)};
  endfunction
endpackage
