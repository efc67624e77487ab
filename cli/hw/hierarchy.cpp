#include "cli/hw/hierarchy.hpp"

#include <algorithm>
#include <stdexcept>

namespace weir::area {
namespace {

class Instance {
 public:
  Instance(const std::map<std::string, Netlist>& modules, const Netlist::Box& box, Instance* parent)
      : box_(box),
        netlist_(modules.at(box.module)),
        parent_(parent),
        levels_(netlist_.sources.size(), unknown) {
    children_.reserve(netlist_.boxes.size());
    for (const Netlist::Box& child : netlist_.boxes) children_.emplace_back(modules, child, this);
  }

  void survey(std::map<std::string, Use>& uses) {
    Use& use = uses[box_.module];
    ++use.instances;
    const auto consider = [&](Net net, const std::string& end) {
      if (levels(net) > use.deepest.levels) use.deepest = trace(net, end);
    };
    for (const auto& [net, name] : netlist_.ends) consider(net, name);
    for (const auto& [name, nets] : netlist_.outputs) {
      for (const Net net : nets) consider(net, name);
    }
    for (Instance& child : children_) child.survey(uses);
  }

 private:
  static constexpr unsigned unknown = -1U, under_way = -2U;

  struct Place {
    Instance* instance;
    Net net;
  };

  // Null at the start of a path.
  Place latest_before(Net net) {
    const Netlist::Source& source = netlist_.sources[net];
    if (!source.operands.empty())
      return {this, std::ranges::max(source.operands, {}, [&](Net operand) { return levels(operand); })};
    if (source.port.empty()) return {};
    if (source.box == Netlist::Source::own)
      return parent_ == nullptr ? Place{} : Place{parent_, box_.inputs.at(source.port).at(source.bit)};
    Instance& child = children_.at(source.box);
    const std::vector<Net>& nets = child.netlist_.outputs.at(source.port);
    return {&child, nets.at(source.bit % nets.size())};
  }

  unsigned levels(Net net) {
    if (net == 0) return 0;
    if (levels_[net] == under_way) throw std::runtime_error("logic forms a loop in " + box_.module);
    if (levels_[net] == unknown) {
      levels_[net] = under_way;
      const Place before = latest_before(net);
      levels_[net] = (before.instance == nullptr ? 0 : before.instance->levels(before.net)) +
                     (netlist_.sources[net].is_lut ? 1 : 0);
    }
    return levels_[net];
  }

  Path trace(Net net, const std::string& end) {
    Path path{levels(net), {box_.module + "." + end}};
    for (Place at{this, net}; at.instance != nullptr && at.net != 0;
         at = at.instance->latest_before(at.net)) {
      const std::string& name = at.instance->netlist_.sources[at.net].name;
      if (!name.empty()) path.names.push_back(at.instance->box_.module + "." + name);
    }
    std::ranges::reverse(path.names);
    path.names.erase(std::unique(path.names.begin(), path.names.end()), path.names.end());
    return path;
  }

  const Netlist::Box& box_;
  const Netlist& netlist_;
  Instance* parent_;
  std::vector<Instance> children_;  // never moved
  std::vector<unsigned> levels_;    // by net
};

}  // namespace

std::map<std::string, Use> assemble(const std::map<std::string, Netlist>& modules, const std::string& top) {
  const Netlist::Box box{.module = top};
  std::map<std::string, Use> uses;
  Instance(modules, box, nullptr).survey(uses);
  return uses;
}

}  // namespace weir::area
