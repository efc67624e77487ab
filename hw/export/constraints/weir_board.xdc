# For Vivado, with weir_board as the top of an out-of-context run. These have not been through Vivado.
# In a whole design, the clocks come from its PLL and its MACs: drop the first three lines, and rename the clocks.

create_clock -name switch_clk -period @CYCLE_NS@ [get_ports clk_i]
# A 100G MAC's 322.27 MHz. No path joins two ports' clocks, so one name serves all.
create_clock -name rx_clk -period 3.103 [get_ports {rx_clk_i[*]}]
create_clock -name tx_clk -period 3.103 [get_ports {tx_clk_i[*]}]

# What crosses is a Gray code, a toggle, a reset, or data that stands still meanwhile. Within one period of the
# faster clock, no bit of a code overtakes another. Do not use set_clock_groups: it would override these.
set_max_delay -datapath_only 3.0 -from [get_clocks switch_clk] -to [get_clocks {rx_clk tx_clk}]
set_max_delay -datapath_only 3.0 -from [get_clocks {rx_clk tx_clk}] -to [get_clocks switch_clk]

set_false_path -from [get_ports rst_ni]
