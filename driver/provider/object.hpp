// The life of a libfabric object: it is opened, used by other objects, and closed when they have gone.
#pragma once

#include "driver/provider/entry.hpp"

namespace weir::provider {

template <class Struct>
class Object : public Struct {
 public:
  using Handle = Struct;

  Object(std::size_t kind, void* context, fi_ops& table) : Struct{{kind, context, &table}} {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  // Runs before destruction. An object hides it with whatever may fail.
  void shut_down() {}

  unsigned users = 0;
};

// Keeps another object from being closed.
template <class Type>
class Use {
 public:
  explicit Use(Type& object) : object_(object) { ++object_.users; }
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;
  ~Use() { --object_.users; }

  Type& operator*() const { return object_; }
  Type* operator->() const { return &object_; }

 private:
  Type& object_;
};

// The parent's method that opens a `Type`.
template <class Type, class Parent, class Attributes>
int open_object(Parent& parent, Attributes* attributes, typename Type::Handle** opened, void* context) {
  require(attributes != nullptr && opened != nullptr, FI_EINVAL, "an argument is null");
  *opened = new Type(parent, *attributes, context);
  return FI_SUCCESS;
}

template <class Type>
int close_object(Type& object) {
  require(object.users == 0, FI_EBUSY, "other objects still use this one");
  object.shut_down();
  delete &object;
  return FI_SUCCESS;
}

// The table of an object that can only be closed.
template <class Type>
inline fi_ops close_only{sizeof(fi_ops), entry<"fi_close", &close_object<Type>>, unsupported, unsupported,
                         unsupported};

}  // namespace weir::provider
