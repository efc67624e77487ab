// A program for `weir run` that uses libfabric and no MPI: provider_ranks SCENARIO RANKS [poll]
#include <iostream>
#include <map>

#include "tests/provider/scenarios.hpp"

int main(int argc, char** argv) {
  using namespace weir::test;
  const std::map<std::string, void (*)(Session&)> scenarios{{"messages", exchange_messages},
                                                            {"flood", flood},
                                                            {"timeout", time_out},
                                                            {"rma", access_memory},
                                                            {"collectives", run_collectives},
                                                            {"uneven", run_uneven_collectives},
                                                            {"arithmetic", run_arithmetic},
                                                            {"mismatch", disagree},
                                                            {"refusal", fill_the_table}};
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    SessionOptions options{.reversed = true};
    options.caps |= FI_RMA;
    Session session(std::stoul(arguments.at(1)), options);
    session.polls = arguments.back() == "poll";
    scenarios.at(arguments.at(0))(session);
    check(!session.polls || session.empty_reads > 0, "no read was ever empty");
    std::cout << "passed\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << std::string(error.what()) + "\n";
    return 1;
  }
}
