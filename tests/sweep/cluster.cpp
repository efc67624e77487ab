#include "tests/sweep/cluster.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <pwd.h>

#include <fstream>

#include "tests/sweep/sweeping.hpp"

namespace weir::test {
namespace {

std::string unpacked(const std::string& name) { return bin("../slurm/" + name); }

std::array<int, 2> free_ports() {
  std::array<sim::Descriptor, 2> sockets;
  std::array<int, 2> ports{};
  for (std::size_t i = 0; i < ports.size(); ++i) {
    sockets[i] = sim::Descriptor(sim::checked(socket(AF_INET, SOCK_STREAM, 0), "socket"));
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    sim::checked(bind(sockets[i].get(), reinterpret_cast<sockaddr*>(&address), size), "bind");
    sim::checked(getsockname(sockets[i].get(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    ports[i] = ntohs(address.sin_port);
  }
  return ports;
}

}  // namespace

Cluster::Cluster() : ports_(free_ports()) {
  if (!std::filesystem::exists(unpacked("plugins")))
    throw std::runtime_error("no Slurm: run scripts/setup full");
  configure();
  const Result key = command("mungekey --create --keyfile munge.key");
  if (key.status != 0) throw std::runtime_error(key.err);
  // It must be forced to accept a socket that other users cannot reach.
  start(
      "munged --foreground --force --key-file munge.key --socket \"$PWD/munge\" --pid-file munge.pid "
      "--seed-file munge.seed");
  if (!eventually([&] { return std::filesystem::exists(folder_ / "munge"); }))
    throw std::runtime_error(logs());
  start("slurmctld-wlm -D");
  start("slurmd-wlm -D -N node -d \"$(command -v slurmstepd-wlm)\"");
  const auto has_died = [&] {
    return std::ranges::any_of(daemons_, [](sweep::Child& daemon) { return daemon.status().has_value(); });
  };
  const auto is_ready = [&] {
    return listeners().size() >= 2 && command("sinfo --noheader --format=%T").out == "idle\n";
  };
  if (!eventually([&] { return has_died() || is_ready(); }) || has_died()) throw std::runtime_error(logs());
}

Cluster::~Cluster() {
  if (command("scancel --partition=all").status == 0)
    eventually([&] { return command("squeue --noheader").out.empty(); });
  daemons_.clear();  // the node, the controller, and munge last
}

void Cluster::configure() const {
  std::filesystem::create_symlink(unpacked("plugins"), folder_ / "plugins");  // slurm.conf takes no spaces
  folder_.write("cgroup.conf",
                "CgroupPlugin=cgroup/v1\n");  // which is loaded but never used; v2 would call systemd
  folder_.write("slurm.conf",
                fmt::format(R"(ClusterName=weir
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={1}
SlurmdPort={2}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={3}
SlurmdUser={3}
AuthType=auth/munge
AuthInfo=socket={0}/munge
PluginDir={0}/plugins
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
SlurmctldLogFile={0}/slurmctld.log
SlurmdLogFile={0}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES
)",
                            folder_.path().string(), ports_[0], ports_[1], getpwuid(getuid())->pw_name));
}

void Cluster::start(const std::string& line) {
  const sim::Descriptor log = sweep::open_to_append(folder_ / "daemons.log");
  const std::string script = exports() +
                             R"(cd "$0"; export LD_LIBRARY_PATH="$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" )"
                             "LD_PRELOAD=libweir-test-localhost.so; exec " +
                             line;
  daemons_.emplace_front(Arguments{"sh", "-c", script, folder_.path(), lib()}, log.get(), log.get());
}

// Nothing of a real cluster's settings may reach this one's commands.
std::string Cluster::exports() const {
  return fmt::format(R"(unset $(env | grep -oE '^(SLURM|SBATCH|SQUEUE|SCANCEL|SINFO)_\w*'); )"
                     "export SLURM_CONF='{}' PATH='{}:{}':\"$PATH\" LD_LIBRARY_PATH='{}'; ",
                     folder_ / "slurm.conf", unpacked("usr/bin"), unpacked("usr/sbin"), unpacked("plugins"));
}

Result Cluster::command(const std::string& line) const {
  return type(exports() + line, {.folder = folder_.path()});
}

std::vector<std::string> Cluster::listeners() const {
  std::vector<std::string> addresses;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream file(table);
    for (std::string number, local, remote, state, rest;
         std::getline(file >> number >> local >> remote >> state, rest);) {
      for (const int port : ports_) {
        if (state == "0A" && local.ends_with(fmt::format(":{:04X}", port)))
          addresses.push_back(local.substr(0, local.find(':')));
      }
    }
  }
  return addresses;
}

std::string Cluster::logs() const { return sweep::read_text(folder_ / "daemons.log"); }

}  // namespace weir::test
