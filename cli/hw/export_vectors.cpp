#include "cli/hw/export_vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "hw/bits.hpp"
#include "hw/formats/board.hpp"
#include "hw/leaf_values.hpp"
#include "rtl-sim/design/rtl.hpp"
#include "rtl-sim/fabric/run_error.hpp"

namespace weir::cli {
namespace {

struct Line {
  sim::Cycle cycle;
  char kind;
  std::size_t port;
  std::vector<std::uint32_t> words;
};

// Turns events into lines. It lays fields out as the design's RTL does, which need not have been built.
class Lines {
 public:
  explicit Lines(const hw::Configuration& shape) : flit_words_(shape.flit_bits / 32) {
    for (const formats::Struct& type : design::description().structs)
      layouts_[type.name] = formats::leaves(design::description(), type, design::described(shape));
  }

  void add(Line line, const sim::Packet& packet) {
    hw::BitWriter bits = start(line);
    put(bits, packet.link);
    std::visit([&](const auto& header) { put(bits, header); }, packet.header);
    lines_.push_back(line);
    for (std::size_t flit = 0; flit < packet.link.flits; ++flit) {
      ++line.cycle;
      std::memcpy(line.words.data(), packet.payload.data() + flit * flit_words_ * 4, flit_words_ * 4);
      lines_.push_back(line);
    }
  }

  void add(Line line, hw::Credit credit) {
    hw::BitWriter bits = start(line);
    put(bits, credit);
    lines_.push_back(line);
  }

  void add(Line line, const hw::TableWrite& write) {
    hw::BitWriter bits = start(line);
    std::visit([&](const auto& row) { put(bits, row); }, write.row);
    hw::BitWriter(&line.words[2]).put(write.ports, 64);
    line.port = write.row.index();
    lines_.push_back(line);
  }

  // Within a cycle the order is fixed too, so a run gives the same text on every engine.
  std::string text() {
    std::ranges::stable_sort(lines_, {}, [](const Line& line) {
      return line.kind == 'S' ? std::tuple(sim::Cycle{-1}, 'S', std::size_t{0})
                              : std::tuple(line.cycle, line.kind, line.port);
    });
    std::string all;
    for (const Line& line : lines_) {
      const auto top = std::find_if(line.words.rbegin(), line.words.rend() - 1, std::identity());
      all += fmt::format("{} {} {} {:x}{:08x}\n", line.cycle, line.kind, line.port, *top,
                         fmt::join(top + 1, line.words.rend(), ""));
    }
    return all;
  }

 private:
  hw::BitWriter start(Line& line) const {
    line.words.resize(flit_words_);
    return hw::BitWriter(line.words.data());
  }

  void put(hw::BitWriter& bits, const auto& value) const {
    const hw::LeafValues fields = hw::leaf_values(value);
    auto field = fields.values.begin();
    for (const formats::Leaf& leaf : layouts_.find(fields.type)->second) bits.put(*field++, leaf.bits);
  }

  std::size_t flit_words_;
  std::map<std::string, std::vector<formats::Leaf>, std::less<>> layouts_;
  std::vector<Line> lines_;
};

}  // namespace

void VectorRecorder::configured(std::span<const hw::TableWrite> writes) {
  for (const hw::TableWrite& write : writes) add({0, 'S', 0, write});
}

void VectorRecorder::add(Event event) {
  ++vectors_;
  events_.push_back(std::move(event));
}

void VectorRecorder::reached(sim::Cycle /*end*/) {
  if (vectors_ > most_vectors)
    throw sim::RunError(
        fmt::format("a switch has over {} vectors; give the export a shorter run", most_vectors));
}

std::set<unsigned> VectorRecorder::idle_ports() const {
  std::set<unsigned> idle;
  for (unsigned port = 0; port < shape_.ports; ++port) idle.insert(port);
  for (const Event& event : events_) {
    if (std::holds_alternative<sim::Packet>(event.what)) idle.erase(event.port);
  }
  return idle;
}

std::string VectorRecorder::text() const {
  Lines lines(shape_);
  for (const Event& event : events_)
    std::visit([&](const auto& what) { lines.add({event.cycle, event.kind, event.port}, what); }, event.what);
  return fmt::format("weir-vectors 1 {} {} {}\n{}", shape_.ports, shape_.flit_bits, vectors_, lines.text());
}

}  // namespace weir::cli
