#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "rtl-sim/platform/platform_json.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "tests/support/files.hpp"
#include "tests/support/refusal.hpp"

namespace weir::platform {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal_of(const std::string& base, const std::vector<std::string>& assignments = {}) {
  return test::refusal([&] { resolve(base, assignments); });
}

std::string refusal_to_set(const std::string& assignment) { return refusal_of("default", {assignment}); }

class PlatformFile : public testing::Test {
 protected:
  Platform load(const std::string& text) { return resolve(folder.write("p.toml", text)); }
  std::string refusal(const std::string& text) { return refusal_of(folder.write("p.toml", text)); }

  test::TemporaryFolder folder;
};

TEST_F(PlatformFile, EveryKeyReachesItsOwnMemberAndSurvivesJson) {
  const std::string graph = folder.write("graph", ""), model = folder.write("model", "");
  const std::vector<std::string> assignments{"topology.kind=dragonfly",
                                             "topology.hosts=5",
                                             "topology.levels=2",
                                             "topology.oversubscription=4",
                                             "topology.dimensions=3",
                                             "topology.shape=6x7",
                                             "topology.file=" + graph,
                                             "topology.down=spine0, leaf3:8",
                                             "link.packet_error_rate=0.4",
                                             "link.latency=11ns",
                                             "switch.configuration=full",
                                             "switch.ports=8",
                                             "switch.flit_bits=512",
                                             "switch.buffer_flits=2048",
                                             "switch.cycle=2ns",
                                             "switch.groups=9",
                                             "switch.windows=7",
                                             "switch.model=" + model,
                                             "nic.latency=12ns",
                                             "nic.gap=13ns",
                                             "host.overhead=14ns",
                                             "host.poll=15ns",
                                             "host.clock_read=16ns",
                                             "host.copy_bandwidth=17GB/s",
                                             "host.reduce_bandwidth=18GB/s",
                                             "host.compute_scale=0.1",
                                             "host.compute_floor=19ns",
                                             "host.shared_latency=26ns",
                                             "host.noise=0.27",
                                             "collectives.rules=all host",
                                             "host.noise_length=28us",
                                             "congestion.scheme=none",
                                             "congestion.headroom=0.29",
                                             "congestion.run_ahead=0.4",
                                             "congestion.dcqcn_kmin=30",
                                             "congestion.dcqcn_kmax=31",
                                             "congestion.dcqcn_pmax=0.32",
                                             "congestion.dcqcn_cut_interval=37us",
                                             "congestion.hpcc_round_trips=38",
                                             "congestion.dcqcn_window=39",
                                             "congestion.dcqcn_timer=33us",
                                             "congestion.dcqcn_increase=0.34",
                                             "congestion.hpcc_utilisation=0.35",
                                             "congestion.hpcc_increase=36",
                                             "manager.latency=20ns",
                                             "manager.write_time=21ns",
                                             "manager.idle_time=22ns",
                                             "manager.retry_calls=23",
                                             "sharp.collectives=['Bcast', \"barrier\"]",
                                             "sharp.streamed_collectives=reduce",
                                             "sharp.operators=sum",
                                             "sharp.types=complex",
                                             "sharp.payload=2K",
                                             "sharp.outstanding=41",
                                             "sharp.streams_from=42",
                                             "sharp.streams_a_switch=43",
                                             "sharp.streams_a_port=44",
                                             "sharp.trees=45",
                                             "sharp.streaming_trees=46",
                                             "sharp.offloads_up_to=47",
                                             "sharp.latency=48ns",
                                             "sharp.gap=49ns",
                                             "run.engine=check",
                                             "run.stuck_polls=24",
                                             "run.pass_over_after=25ms"};
  ASSERT_EQ(assignments.size(), keys().size());
  const Platform all = resolve(folder.write("p.json", as_json(resolve("default", assignments)).dump()));

  // A structured binding names every member, so a new one without a key does not compile.
  const auto& [topology, link, switches, nic, host, congestion, manager, collectives, sharp, run] = all;
  using testing::FieldsAre;
  EXPECT_THAT(collectives, FieldsAre("all host"));
  EXPECT_THAT(topology,
              FieldsAre(TopologyKind::dragonfly, 5, 2, 4, 3, ElementsAre(6, 7), graph, "spine0, leaf3:8"));
  EXPECT_THAT(link, FieldsAre(11ns, 0.4));
  EXPECT_THAT(switches, FieldsAre("full", 8, 512, 2048, 2ns, 9, 7, model));
  EXPECT_THAT(nic, FieldsAre(12ns, 13ns));
  EXPECT_THAT(host, FieldsAre(14ns, 15ns, 16ns, 17e9, 18e9, 0.1, 19ns, 26ns, 0.27, 28us));
  EXPECT_THAT(congestion, FieldsAre(congestion::SchemeKind::none, 0.29, 0.4, 30, 31, 0.32, 37us, 33us, 0.34,
                                    39, 0.35, 38, 36));
  EXPECT_THAT(manager, FieldsAre(20ns, 21ns, 22ns, 23));
  EXPECT_THAT(sharp,
              FieldsAre(3, 4, 1, SharpKeys::complex, 2048, 41, 42, 43, 44, 45, 46, 47, 48ns, 49ns, false));
  EXPECT_THAT(run, FieldsAre(Engine::check, 24, 25ms));
}

TEST(PlatformKeys, EveryDefaultIsValid) {
  for (const Key& key : keys()) {
    EXPECT_EQ(refusal_to_set(std::string(key.name) + "=" + key.text(Platform{})), "accepted");
  }
  EXPECT_DOUBLE_EQ(link_rate(Platform{}), 100e9 / 8);
}

TEST(PlatformKeys, AMisspeltKeyGetsTheNearestAndItsNeighbours) {
  EXPECT_THAT(refusal_to_set("nic.latncy=1us"),
              HasSubstr("--set: unknown key 'nic.latncy' (did you mean 'nic.latency'?); valid keys include "
                        "nic.latency, nic.gap."));
  EXPECT_THAT(refusal_to_set("oversubscription=2"), HasSubstr("did you mean 'topology.oversubscription'?"));
  EXPECT_THAT(refusal_to_set("switches.groups=2"), HasSubstr("did you mean 'switch.groups'?"));
  EXPECT_THAT(refusal_to_set("colour=red"), AllOf(HasSubstr("unknown key 'colour';"),
                                                  HasSubstr("topology.kind"), HasSubstr("run.stuck_polls")));
  EXPECT_THAT(refusal_to_set("link.latency"), HasSubstr("'link.latency' is not KEY=VALUE"));
}

TEST(PlatformKeys, AShapeMustSuitTheSwitchAndTheEngine) {
  EXPECT_THAT(refusal_to_set("switch.ports=1"), HasSubstr("give 2 or more"));
  EXPECT_THAT(refusal_to_set("switch.flit_bits=300"), HasSubstr("a multiple of 128 from 256"));
  EXPECT_THAT(refusal_to_set("switch.buffer_flits=100"), HasSubstr("give at least 265"));
  EXPECT_THAT(refusal_of("default", {"switch.ports=48", "run.engine=rtl"}),
              HasSubstr("ports is 48, but the RTL takes 2 to 32"));
  EXPECT_THAT(refusal_to_set("switch.model=/proc/self/exe"), HasSubstr("add --engine rtl"));
}

TEST(PlatformKeys, TheDefaultLimitsAreThoseOfSharp3) {
  EXPECT_EQ(as_json(resolve("default", {}, "sharp3")), as_json(Platform{}));
}

TEST_F(PlatformFile, SetBeatsASharpPresetWhichBeatsTheFile) {
  const std::string file = folder.write("p.toml", "[sharp]\npayload = 64\ntrees = 5");
  const Platform preset = resolve(file, {"sharp.trees=6"}, "sharp1");
  EXPECT_EQ(preset.shape().slot_bytes, 256);
  EXPECT_EQ(preset.sharp.trees, 6);
  EXPECT_EQ(resolve(file, {}, "sharp").shape().slot_bytes, 64);
  EXPECT_TRUE(resolve(file).is_checked_against_rtl());
}

TEST(PlatformKeys, ABadValueNamesItselfAndWhatIsValid) {
  EXPECT_EQ(refusal_to_set("topology.kind=taurus"),
            "--set: topology.kind: 'taurus' is not one of fat-tree, torus, dragonfly, graph (did you mean "
            "'torus'?)");
  EXPECT_EQ(refusal_to_set("topology.levels=4"), "--set: topology.levels: '4' is out of range; give 0 to 3");
  EXPECT_THAT(refusal_to_set("topology.shape=4x"), HasSubstr("'4x' is not a shape such as 4x4x2"));
  EXPECT_THAT(refusal_to_set("host.compute_scale=nan"), HasSubstr("'nan' is not a number; give 0 to 1000"));
  EXPECT_THAT(refusal_to_set("host.poll=0ns"), HasSubstr("give 1ns to 1ms"));
  EXPECT_THAT(refusal_to_set("switch.model=/no/such.so"),
              HasSubstr("switch.model: '/no/such.so' is not a file"));
  EXPECT_THAT(refusal_of("torus2d"),
              AllOf(HasSubstr("names no file and no preset"), HasSubstr("mean 'torus-2d'?")));
}

TEST(PlatformKeys, LimitsBetweenKeysHoldInAnyOrder) {
  for (const std::string key : {"link.latency", "nic.latency", "manager.latency"}) {
    EXPECT_THAT(refusal_to_set(key + "=5.119ns"),
                HasSubstr(key + ": '5.119ns' is less than one switch.cycle; give at least 5.12ns"));
    EXPECT_EQ(refusal_of("default", {key + "=1ns", "switch.cycle=1ns"}), "accepted");
  }
  EXPECT_THAT(refusal_to_set("switch.cycle=101ns"), HasSubstr("the default: link.latency: '100ns' is less"));
  EXPECT_THAT(refusal_of("default", {"switch.groups=9", "switch.configuration=tiny"}),
              HasSubstr("switch.groups: '9' is more than the tiny switch has; give 0 to 8"));
  EXPECT_THAT(refusal_of("tiny", {"switch.windows=3"}), HasSubstr("give 0 to 2"));
}

TEST_F(PlatformFile, SetBeatsTheFileWhichBeatsItsPreset) {
  const std::string file = folder.write(
      "p.toml", "link.latency = '1us'\nnic.gap = '2ns'\ntopology.dimensions = 2\npreset = 'torus-3d'\n");
  const Platform platform = resolve(file, {"link.latency=2us", " Link.Latency = 3 us"});
  EXPECT_EQ(platform.topology.kind, TopologyKind::torus);
  EXPECT_EQ(platform.topology.dimensions, 2);
  EXPECT_EQ(platform.nic.gap, 2ns);
  EXPECT_EQ(platform.link.latency, 3us);
}

TEST_F(PlatformFile, ReadsTheSameHoweverItWasSaved) {
  const Platform clean =
      load("format = 1\n[topology]\nkind = \"fat-tree\"\nshape = \"4x2\"\n[link]\nlatency = \"2us\"\n");
  EXPECT_THAT(clean.topology.shape, ElementsAre(4, 2));
  EXPECT_EQ(as_json(load("\ufeff# mine\r\n\r\n[Topology]\r\n\tKind=' Fat_Tree '  \r\nshape = [4, 2]\r\n"
                         "[link]\r\nlatency = '2 \u00b5S'")),
            as_json(clean));
  EXPECT_EQ(as_json(load("# mine\rtopology.shape\u00a0=\u00a0'4x2'\rlink.latency = '2us'\r")),
            as_json(clean));
}

TEST_F(PlatformFile, NamesFilesRelativeToItself) {
  const std::string graph = folder.write("site/wires.txt", "");
  EXPECT_EQ(resolve(folder.write("site/p.toml", "topology.file = 'wires.txt'")).topology.file, graph);
}

TEST_F(PlatformFile, ErrorsGiveTheFileAndTheLine) {
  EXPECT_THAT(refusal("[link]\n\nlatncy = '1us'"),
              HasSubstr("p.toml:3: unknown key 'link.latncy' (did you mean"));
  EXPECT_THAT(refusal("[link]\nlatency = 100"), HasSubstr("p.toml:2: link.latency: '100' has no unit"));
  EXPECT_THAT(refusal("[link]\nlatency = '1ns'"),
              HasSubstr("p.toml:2: link.latency: '1ns' is less than one"));
  EXPECT_THAT(refusal("[link]\nlatency = 100ns"), AllOf(HasSubstr("p.toml:2: "), HasSubstr("in quotes")));
  EXPECT_THAT(refusal("\nswitch.groups = true"), HasSubstr("p.toml:2: switch.groups: 'true' is not a whole"));
  EXPECT_THAT(refusal("preset = 'tinny'"), HasSubstr("p.toml:1: preset: 'tinny' is not one of default,"));
  EXPECT_THAT(refusal("nic.gap = '1ns'\nnic.Gap = '2ns'"), HasSubstr("p.toml:2: nic.Gap is already set at "));
}

TEST_F(PlatformFile, ANewerFormatIsRefusedBeforeItsKeys) {
  EXPECT_THAT(refusal("novelty = 1\nformat = 2"),
              HasSubstr("p.toml:2: format '2' is not known; this Weir reads format 1"));
}

TEST_F(PlatformFile, WhatIsNoPlatformIsRefused) {
  EXPECT_THAT(refusal(""), HasSubstr("p.toml: is empty"));
  EXPECT_THAT(refusal_of(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal(std::string(5 << 20, '#')), HasSubstr("larger than the limit of 4 MiB"));
  EXPECT_THAT(refusal(std::string("\xFF\xFE#\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal(std::string(3 << 20, 'a') + " = 1").substr(0, 200), HasSubstr("unknown key"));
  EXPECT_THAT(refusal("\na.b.c.d = 1"), HasSubstr("p.toml:2: a.b.c is nested too deeply"));
  std::string deep = "a";
  for (int level = 0; level < 1'000'000; ++level) deep += ".a";
  EXPECT_THAT(refusal(deep + " = 1"), HasSubstr("at most 10000 dots"));
  const std::string configuration = folder.write("deep.toml", deep.substr(0, 64'001) + " = 1");
  EXPECT_THAT(refusal_to_set("switch.configuration=" + configuration), HasSubstr("at most 10000 dots"));
  EXPECT_THAT(refusal(deep.substr(0, 20'001) + " = 1"), HasSubstr("nested too deeply"));
  EXPECT_THAT(refusal_of(folder.write("p.json", "{\n\"link\": ")), HasSubstr("line 2"));
  EXPECT_THAT(refusal_of(folder.write("p.json", "[1]")), HasSubstr("is an object"));
}

}  // namespace
}  // namespace weir::platform
