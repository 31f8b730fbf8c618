#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_all.hpp>
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
inline auto ContainsSubstring(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif

/// Ends the test, which CTest then lists as skipped.
#define SKIP_UNLESS(condition, what)                                                               \
  if (!(condition)) {                                                                              \
    WARN("skipped: it needs " << (what));                                                          \
    return;                                                                                        \
  }
