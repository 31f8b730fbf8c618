#pragma once

#include "ir/error.h"
#include "ir/type.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/val.h>

#include <array>
#include <memory>

/// Ownership of isl's objects. Its own C++ classes would clash with those inside libLLVM.
namespace plumb::internal::dataflow {

/// isl returns null from the first call that fails, and from each that is given null.
template <class T> T* checked(T* object) {
  if (object == nullptr) throw Unsupported("isl gave up on the dataflow");
  return object;
}

template <class T, auto Free> struct IslDeleter {
  void operator()(T* object) const { Free(object); }
};
using IslSet = std::unique_ptr<isl_set, IslDeleter<isl_set, isl_set_free>>;
using IslFunction = std::unique_ptr<isl_pw_aff, IslDeleter<isl_pw_aff, isl_pw_aff_free>>;
using IslValue = std::unique_ptr<isl_val, IslDeleter<isl_val, isl_val_free>>;

inline isl_val* islValue(isl_ctx* isl, Wide value) {
  if (i64.holds(value)) return isl_val_int_from_si(isl, long(value));
  Wide size = value < 0 ? -value : value;
  std::array words{uint64_t(size), uint64_t(size >> 64U)};
  isl_val* result = isl_val_int_from_chunks(isl, words.size(), sizeof(uint64_t), words.data());
  return value < 0 ? isl_val_neg(result) : result;
}

} // namespace plumb::internal::dataflow
