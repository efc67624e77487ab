#include "mpich-netmod/netmod/operation.hpp"

#include <fmt/core.h>

#include <utility>

#include "driver/clock/rank.h"

namespace weir::netmod {
namespace {

// A refusal reaches every member, with no buffer touched.
std::optional<host::Reason> refusal(int fabric_error) {
  if (fabric_error == FI_WEIR_NO_ENTRY) return host::Reason::table_full;
  if (fabric_error == FI_WEIR_NO_WINDOW) return host::Reason::no_window;
  if (fabric_error == FI_WEIR_BROKEN) return host::Reason::earlier_mismatch;
  return std::nullopt;
}

std::string describe_mismatch(const Call& call) {
  return fmt::format(
      "the ranks' collectives do not match: they differ in kind, root, length, operator or datatype. Rank {} "
      "called {}{}, with {} bytes",
      call.comm().rank, host::name_of(call.collective()),
      call.has_root() ? fmt::format(" with root {}", call.arguments().root) : "", call.bytes());
}

}  // namespace

Operation::Operation(const Network& network, host::Mode mode, const weir_call& arguments,
                     FindGroup find_group)
    : network_(network), call_(arguments), find_group_(std::move(find_group)) {
  host::Facts facts{call_.collective(), call_.comm().size, call_.comm().inter, call_.empty()};
  if (host::reduces(call_.collective())) {
    const auto found = find_arithmetic(network, arguments.op, arguments.recvtype);
    if (const auto* reason = std::get_if<host::Reason>(&found)) {
      facts.arithmetic = *reason;
    } else {
      arithmetic_ = std::get<Arithmetic>(found);
    }
  }
  chosen_reason_ = host::why_host(mode, facts);

  // Members hear of a refusal at different times, and start persistent calls in different orders. Only now
  // are they sure to be in step.
  if (arguments.form == WEIR_PERSISTENT || (arguments.form == WEIR_NONBLOCKING && !chosen_reason_)) {
    reserved_tags_ = mpich->reserve_tags(arguments.comm);
  }
}

void Operation::run() {
  begin();
  while (in_switch()) check(mpich->wait());
  if (running()) attempt([&] { left_host(mpich->run(host_call_.emplace(call_).arguments())); });
  check(error_);
}

void Operation::start(Request* request) {
  request_ = request;
  begin();
}

void Operation::begin() {
  began_ = weir_rank_now();
  reason_ = chosen_reason_;
  attempt([&] {
    if (reason_) return go_to_host();
    stage_ = Stage::in_switch;
    if (const int error = offload_.emplace(call_, arithmetic_).post(network_, find_group_(), *this)) {
      left_switch(error);
    }
  });
}

void Operation::completed(const Completion& completion) {
  attempt([&] { left_switch(completion.error); });
}

void Operation::left_switch(int fabric_error) {
  reason_ = refusal(fabric_error);
  if (reason_) return go_to_host();
  if (fabric_error == FI_WEIR_MISMATCH) fail(MPI_ERR_NOT_SAME, describe_mismatch(call_));
  check_fabric(-fabric_error, host::name_of(call_.collective()));
  if (offload_) offload_->deliver();
  finish(MPI_SUCCESS);
}

// A blocking call goes on in run(), not here inside progress.
void Operation::go_to_host() {
  offload_.reset();
  stage_ = Stage::on_host;
  if (call_.empty()) return finish(MPI_SUCCESS);
  if (call_.arguments().form == WEIR_BLOCKING) return;
  check(mpich->start(host_call_.emplace(call_).arguments(), reserved_tags_ ? &*reserved_tags_ : nullptr,
                     &host_request_));
  if (host_request_ == nullptr) return left_host(MPI_SUCCESS);
  advance();
}

bool Operation::advance() {
  int error = MPI_SUCCESS;
  if (host_request_ == nullptr || !mpich->test(host_request_, &error)) return false;
  attempt([&] { left_host(error); });
  return true;
}

void Operation::left_host(int error) {
  check(error);
  if (host_call_) host_call_->deliver();
  finish(MPI_SUCCESS);
}

void Operation::finish(int error) {
  stage_ = Stage::idle;
  error_ = error;
  host_request_ = nullptr;
  offload_.reset();
  host_call_.reset();
  weir_rank_count_collective(call_.arguments().comm, host::name_of(call_.collective()),
                             reason_ ? "host" : "switch", reason_ ? "mpich" : "tree",
                             reason_ ? host::describe(*reason_) : "", call_.bytes(),
                             weir_rank_now() - began_);
  if (request_ != nullptr) mpich->complete(std::exchange(request_, nullptr), error);
}

}  // namespace weir::netmod
