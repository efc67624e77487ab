# make            replays the vectors through the RTL: on the switch's own pins, and through the board's streams
# make netlist    the same through netlists that Yosys makes of it; YOSYS=... names a Yosys that has read_slang
# make SEED=2     other stalls, gaps and starting states
# make lint       Verilator's lint of the RTL
YOSYS ?= yosys
VERILATOR ?= verilator
SEED ?= 1
VECTORS ?= $(shell cat vectors.f)

RTL := $(shell cat files.f)
CORE_TB := testbench/weir_vectors_pkg.sv testbench/weir_core_tb.sv
BOARD_TB := testbench/weir_vectors_pkg.sv testbench/weir_far_end.sv testbench/weir_board_tb.sv

# The runs are short, so the compiler need not optimise. Assertions are on, and all state starts at random.
VERILATE = +$(VERILATOR) --binary --assert --x-initial unique --expand-limit 4 --output-split 200000 \
  --output-split-cfuncs 2000 -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 --silent' --Mdir $(@D) -o $(@F)
replay = for file in $(VECTORS); do $(1) +vectors=$$file +verilator+rand+reset+2 +verilator+seed+$(SEED) || exit 1; done

.PHONY: test test-core test-board netlist netlist-core netlist-board lint clean
.DELETE_ON_ERROR:
.SECONDARY:

test: test-core test-board
netlist: netlist-core netlist-board

test-core test-board: test-%: build/rtl-%/replay
	@$(call replay,$<)

netlist-core netlist-board: netlist-%: build/netlist-%/replay
	@$(call replay,$<)

build/rtl-core/replay: $(RTL) $(CORE_TB) | build
	$(VERILATE) --top-module weir_core_tb $^

build/rtl-board/replay: $(RTL) $(BOARD_TB) | build
	$(VERILATE) --top-module weir_board_tb $^

# The board is three modules and wires. Each is synthesised once, and takes the place of its RTL in one testbench.
# The core's ALUs are alike and most of its logic, so they share one netlist.
build/netlist-core/replay: netlist/cells.vlt $(filter %_pkg.sv rtl/operators/%,$(RTL)) \
    build/weir_alu.v build/weir_core.v $(CORE_TB)
	$(VERILATE) --top-module weir_core_tb $^ -v build/cells_sim.v

build/netlist-board/replay: netlist/cells.vlt $(filter-out %/weir_port.sv %/weir_registers.sv,$(RTL)) \
    build/weir_port.v build/weir_registers.v $(BOARD_TB)
	$(VERILATE) --top-module weir_board_tb $^ -v build/cells_sim.v

# Yosys has no simulation models of UltraScale+ block RAMs and DSPs, so these netlists use LUTs for them.
RUN_YOSYS = $(YOSYS) -q -l build/$*.log -w 'Resizing cell port' -w 'tri-state logic'
READ = read_slang -DSYNTHESIS --unroll-limit 100000 --top $*
SYNTHESISE = hierarchy -check -top $*; \
  synth_xilinx -family xcup -flatten -noiopad -noclkbuf -nowidelut -nobram -nodsp; tee -o build/$*.cells stat; \
  techmap -map netlist/luts.v; techmap -wb -autoproc -map +/xilinx/cells_sim.v t:CARRY4; \
  splitnets; opt_clean -purge; write_verilog -noattr $@; \
  write_file build/cells_sim.v +/xilinx/cells_sim.v

build/%.v: $(RTL) netlist/luts.v | build
	$(RUN_YOSYS) -p '$(READ) $(RTL); $(SYNTHESISE)'

build/weir_core.v: build/%.v: build/weir_alu.v
	$(RUN_YOSYS) -p 'read_verilog -lib $<; $(READ) $(filter-out %/weir_alu.sv,$(RTL)); $(SYNTHESISE)'

lint:
	$(VERILATOR) --lint-only -Wall --assert --top-module weir_board waivers.vlt -f files.f

build:
	mkdir -p $@

clean:
	rm -rf build
