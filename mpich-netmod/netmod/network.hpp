// The rank's libfabric endpoint. A peer's address is its rank in the world.
#pragma once

#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>

#include <memory>

#include "driver/provider/fi_ext_weir.h"

namespace weir::netmod {

struct CloseFabricObject {
  void operator()(auto* object) const { fi_close(&object->fid); }
};

template <class Object>
using Owned = std::unique_ptr<Object, CloseFabricObject>;

// Throws an MPI error that names `call` if `result` is negative.
void check_fabric(ssize_t result, const char* call);

// Opens an object with a libfabric call that is given the place for it.
template <class Object, class Open>
Owned<Object> open_object(const char* call, const Open& open) {
  Object* object = nullptr;
  check_fabric(open(&object), call);
  return Owned<Object>(object);
}

struct Completion {
  int error = 0;  // a positive libfabric code
  std::size_t bytes = 0;
  std::uint64_t data = 0;
  int source = 0;
};

// The context of every operation.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  virtual void completed(const Completion& completion) = 0;
  void* context() { return this; }
};

class Network {
 public:
  explicit Network(int ranks);

  [[nodiscard]] fid_domain* domain() const { return domain_.get(); }
  [[nodiscard]] fid_av* addresses() const { return addresses_.get(); }
  [[nodiscard]] fid_eq* events() const { return events_.get(); }
  [[nodiscard]] fid_ep* endpoint() const { return endpoint_.get(); }
  [[nodiscard]] const fi_weir_uneven_ops& uneven() const { return *uneven_; }
  [[nodiscard]] std::size_t inject_size() const { return inject_size_; }

  // Hands one completion to its listener, if there is one. With `sleep`, it first waits for one, or for room
  // to send.
  bool complete_one(bool sleep);

 private:
  Owned<fid_fabric> fabric_;
  Owned<fid_domain> domain_;
  Owned<fid_av> addresses_;
  Owned<fid_cq> completions_;
  Owned<fid_eq> events_;
  Owned<fid_ep> endpoint_;
  fi_weir_uneven_ops* uneven_ = nullptr;
  std::size_t inject_size_ = 0;
};

}  // namespace weir::netmod
