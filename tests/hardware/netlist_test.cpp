// The counting of cells and levels, on netlists that are small enough to count by eye.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/hw/estimate.hpp"
#include "tests/support/files.hpp"

namespace weir::area {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A module in Yosys' JSON.
class Drawing {
 public:
  Drawing(const Pins& inputs, const Pins& outputs) {
    for (const auto& [direction, pins] : {std::pair{"input", inputs}, {"output", outputs}}) {
      for (const auto& [name, nets] : pins) {
        module_["ports"][name] = {{"direction", direction}, {"bits", nets}};
        module_["netnames"][name] = {{"hide_name", 0}, {"bits", nets}};
      }
    }
  }

  Drawing& cell(const std::string& type, const Pins& inputs, const Pins& outputs) {
    nlohmann::json& cell = module_["cells"][std::to_string(cells_++)];
    cell["type"] = type;
    for (const auto& [direction, pins] : {std::pair{"input", inputs}, {"output", outputs}}) {
      for (const auto& [name, nets] : pins) {
        cell["port_directions"][name] = direction;
        cell["connections"][name] = nets;
      }
    }
    return *this;
  }

  Drawing& lut(Net from, Net to) { return cell("LUT1", {{"I0", {from}}}, {{"O", {to}}}); }
  Drawing& flip_flop(Net from, Net to) { return cell("FDRE", {{"D", {from}}}, {{"Q", {to}}}); }
  Drawing& box(Net from, Net to) { return cell("weir_inner", {{"in", {from}}}, {{"out", {to}}}); }

  [[nodiscard]] Netlist read() const {
    const test::TemporaryFolder folder;
    return read_netlist(folder.write("netlist.json", nlohmann::json{{"modules", {{"any", module_}}}}.dump()));
  }

 private:
  nlohmann::json module_;
  unsigned cells_ = 0;
};

Drawing from_2_to(Net out) { return {{{"in", {2}}}, {{"out", {out}}}}; }

unsigned levels_of(const Drawing& drawing) {
  return assemble({{"top", drawing.read()}}, "top").at("top").deepest.levels;
}

TEST(Netlist, MemoriesAndShiftRegistersCountAsTheirLuts) {
  Drawing drawing = from_2_to(3).lut(2, 3).flip_flop(2, 4);
  for (const char* type :
       {"RAM64M8", "SRL16E", "MUXF7", "CARRY4", "DSP48E2", "RAMB18E2", "RAMB36E2", "URAM288"})
    drawing.cell(type, {{"A", {2}}}, {});
  EXPECT_THAT(drawing.read().resources.counts, ElementsAre(1 + 8 + 1, 1, 1, 1 + 2, 1));
}

TEST(Netlist, AnUnknownCellIsNotTakenToBeFree) {
  EXPECT_THAT(
      [] {
        return from_2_to(2).cell("LDCE", {{"D", {2}}}, {}).read();
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("LDCE")));
}

TEST(Netlist, ARegisterEndsAPath) {
  EXPECT_EQ(levels_of(from_2_to(6).lut(2, 3).lut(3, 4).lut(4, 5).lut(5, 6)), 4);
  EXPECT_EQ(levels_of(from_2_to(6).lut(2, 3).lut(3, 4).flip_flop(4, 5).lut(5, 6)), 2);
}

TEST(Netlist, ACarryGoesOnlyUpwards) {
  const auto through = [](Net out) {
    return levels_of(
        from_2_to(9).lut(2, 3).cell("CARRY4", {{"S", {2, 3}}}, {{"O", {4, 5}}}).lut(out, 8).lut(8, 9));
  };
  EXPECT_EQ(through(4), 2);
  EXPECT_EQ(through(5), 3);
}

TEST(Netlist, AMemoryOfLutsIsALevelFromItsAddressAndNoneFromItsData) {
  const auto into = [](const char* pin) {
    return levels_of(from_2_to(5).lut(2, 3).cell("RAM64M8", {{pin, {3}}}, {{"DOA", {4}}}).lut(4, 5));
  };
  EXPECT_EQ(into("ADDRA"), 3);
  EXPECT_EQ(into("DIA"), 2);
}

TEST(Hierarchy, APathIsFollowedThroughEveryInstance) {
  const std::map<std::string, Use> uses =
      assemble({{"top", from_2_to(5).box(2, 3).lut(3, 4).box(4, 5).read()},
                {"weir_inner", from_2_to(4).lut(2, 3).lut(3, 4).read()}},
               "top");
  EXPECT_EQ(uses.at("weir_inner").instances, 2);
  const Path& path = uses.at("top").deepest;
  EXPECT_EQ(path.levels, 5);
  EXPECT_EQ(path.names.front(), "top.in");
  EXPECT_EQ(path.names.back(), "top.out");
}

TEST(Hierarchy, ALoopIsAnError) {
  const std::map<std::string, Netlist> modules{{"top", from_2_to(3).box(4, 3).lut(3, 4).read()},
                                               {"weir_inner", from_2_to(3).lut(2, 3).read()}};
  EXPECT_THAT([&] { return assemble(modules, "top"); }, ThrowsMessage<std::runtime_error>(HasSubstr("loop")));
}

TEST(Estimate, FitsOnlyIfEveryResourceDoes) {
  for (std::size_t i = 0; i < part.counts.size(); ++i) {
    Estimate estimate{.total = {.resources = part}};
    EXPECT_TRUE(estimate.fits());
    ++estimate.total.resources.counts.at(i);
    EXPECT_FALSE(estimate.fits());
  }
}

}  // namespace
}  // namespace weir::area
