#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "graze/version.hpp"
#include "tree/lanes/highway_setup.hpp"

#include <hwy/targets.h>

namespace graze::test {

/// Runs `body` on each instruction set that the library has and this processor supports. The
/// program must link hwy::hwy.
template <class Body>
void on_each_vector_target(const Body& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const bool is_scalar = target == HWY_SCALAR || target == HWY_EMU128;
    const bool is_avx512 = target == HWY_AVX3 || target == HWY_AVX3_DL;
    const std::string name = is_scalar ? "scalar" : is_avx512 ? "AVX-512" : hwy::TargetName(target);
    SCOPED_TRACE(name);
    EXPECT_EQ(vector_target(), name);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace graze::test
