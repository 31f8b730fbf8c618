#pragma once

#include "ir/type.h"

#include <string>

namespace plumb::internal::halide {

/// Each as Python spells it.
std::string typeName(Type type);
std::string number(Type type, uint64_t bits);

} // namespace plumb::internal::halide
