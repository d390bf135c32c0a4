#pragma once

// Chooses the instruction sets that Highway compiles for. Include it before any Highway header.

// The build may name more: see GRAZE_HOST_VECTORS_ONLY.
#ifndef GRAZE_UNUSED_TARGETS
#define GRAZE_UNUSED_TARGETS 0
#endif

// Scalable vectors cannot be members of the lane types, and SSSE3 without SSE4 is too rare to
// earn its build time. Those processors use NEON or plain code. The bits below AVX3_DL are the
// later forms of AVX-512, which add nothing that the lanes use.
#define HWY_DISABLED_TARGETS                                                                   \
  (HWY_SSSE3 | (HWY_AVX3_DL - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | \
   GRAZE_UNUSED_TARGETS)

// With flags such as -march=native this target is the baseline, which must then be compiled.
#if defined(__AVX512VBMI2__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif

// A lambda in vector code does not inherit its instruction set.
#define GRAZE_LAMBDA HWY_ATTR __attribute__((always_inline))

// Lane code rounds each operation, and so gives the same bits on every instruction set. A unit
// whose answers cannot depend on that has GRAZE_FUSED_LANES defined, for fused multiply-adds.
// Each form has its own namespace.
#ifdef GRAZE_FUSED_LANES
#define GRAZE_LANE_NAMESPACE graze::detail::HWY_NAMESPACE::inline fused
#else
#define GRAZE_LANE_NAMESPACE graze::detail::HWY_NAMESPACE::inline unfused
#endif
