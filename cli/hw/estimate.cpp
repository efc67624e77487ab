#include "cli/hw/estimate.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace weir::area {
namespace {

constexpr const char* top = "weir_switch";

// The ALU is so many independent slices of this width, the widest element's.
constexpr unsigned alu_slice_bits = 128;

struct Kind {
  std::string module, block;
  bool knows_its_port = false;  // the middle port's then stands for all
  bool is_sliced = false;
};

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> table{
      {"weir_router_input", "router_input"},
      {"weir_output", "output"},
      {"weir_fair_rate", "fair_rate"},
      {"weir_tracker", "tracker"},
      {"weir_scheduler", "scheduler"},
      {"weir_port_tables", "port_tables"},
      {"weir_slot_memory", "slot_memory"},
      {"weir_reducer", "operands", true},
      {"weir_alu", "alu", false, true},
      {"weir_custom_alu", "custom_operators"},
      {"weir_segment_queue", "segment_queue", true},
      {"weir_router", "other"},
      {"weir_collective_unit", "other"},
      {top, "other"},
  };
  return table;
}

Module module_of(const Kind& kind, const design::Design& design) {
  Module module{kind.module, design};
  if (kind.knows_its_port) module.parameters = fmt::format("-G Port={}", design.shape.child_ports / 2);
  module.is_pipeline = kind.block == "alu" || kind.block == "custom_operators";
  if (kind.is_sliced) module.design.shape.flit_bits = alu_slice_bits;
  for (const Kind& other : kinds()) {
    if (other.module != kind.module && other.module != top) module.black_boxes.push_back(other.module);
  }
  return module;
}

unsigned cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::map<std::string, Netlist> synthesise(const design::Design& design, const Yosys& yosys) {
  std::vector<Module> modules;
  std::map<std::string, Netlist> netlists;
  for (const Kind& kind : kinds()) {
    if (kind.block == "custom_operators" && design.custom.empty()) continue;
    modules.push_back(module_of(kind, design));
    netlists[kind.module];
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < modules.size(); i = next++)
        netlists.at(modules[i].name) = read_netlist(yosys.netlist(modules[i]));
    } catch (const std::exception&) {
      next = modules.size();  // the others need not go on
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(cores(), modules.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return netlists;
}

void add(Block& block, const Resources& resources, std::uint64_t times, const Path& path) {
  block.resources.add(resources, times);
  if (path.levels > block.deepest.levels) block.deepest = path;
}

}  // namespace

bool Estimate::fits() const {
  return std::ranges::equal(total.resources.counts, part.counts, std::less_equal{});
}

Estimate estimate(const design::Design& design, const Yosys& yosys) {
  const std::map<std::string, Netlist> netlists = synthesise(design, yosys);
  const std::map<std::string, Use> uses = assemble(netlists, top);
  Estimate all{.total = {"total", 1}};
  for (const Kind& kind : kinds()) {
    if (!uses.contains(kind.module)) continue;
    const Use& use = uses.at(kind.module);
    if (all.blocks.empty() || all.blocks.back().name != kind.block)
      all.blocks.push_back({kind.block, use.instances});
    const std::uint64_t times =
        use.instances * (kind.is_sliced ? design.shape.flit_bits / alu_slice_bits : 1);
    for (Block* block : {&all.blocks.back(), &all.total})
      add(*block, netlists.at(kind.module).resources, times, use.deepest);
  }
  return all;
}

}  // namespace weir::area
