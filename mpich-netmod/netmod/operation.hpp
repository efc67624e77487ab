// The life of a collective, in whichever form: choose a path, try the switch, fall back, and be counted.
#pragma once

#include <functional>

#include "mpich-netmod/netmod/host_call.hpp"
#include "mpich-netmod/netmod/offload.hpp"

namespace weir::netmod {

class Operation final : public Listener {
 public:
  // Gives the group to run in, joining it if need be.
  using FindGroup = std::function<const Group&()>;

  Operation(const Network& network, host::Mode mode, const weir_call& arguments, FindGroup find_group);

  // Runs a blocking call to its end.
  void run();

  // Starts a non-blocking or persistent call. The request is completed, with the error if there is one.
  void start(Request* request);

  // Notices the end of MPICH's algorithm. True if that has now come.
  bool advance();

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] bool running() const { return stage_ != Stage::idle; }
  [[nodiscard]] bool in_switch() const { return stage_ == Stage::in_switch; }

  void completed(const Completion& completion) override;

 private:
  enum class Stage : std::uint8_t { idle, in_switch, on_host };

  void begin();
  void left_switch(int fabric_error);
  void go_to_host();
  void left_host(int error);
  void finish(int error);

  // Runs a step, and finishes with its error if it has one.
  template <class Step>
  void attempt(const Step& step) {
    if (const int error = error_of(step)) finish(error);
  }

  const Network& network_;
  Call call_;
  FindGroup find_group_;
  Arithmetic arithmetic_;
  std::optional<host::Reason> chosen_reason_;
  std::optional<int> reserved_tags_;

  // Of the present run.
  Stage stage_ = Stage::idle;
  std::optional<host::Reason> reason_;
  std::int64_t began_ = 0;
  std::optional<Offload> offload_;
  std::optional<HostCall> host_call_;
  Request* request_ = nullptr;
  Request* host_request_ = nullptr;
  int error_ = MPI_SUCCESS;
};

}  // namespace weir::netmod
