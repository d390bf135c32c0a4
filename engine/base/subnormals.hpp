#pragma once

#include <cfenv>
#include <limits>

namespace graze::detail {

/// A program that is linked with -ffast-math makes the processor flush subnormal numbers to zero,
/// which exact answers cannot allow. While this lives, the thread keeps them. Otherwise it costs
/// one comparison.
class KeptSubnormals {
 public:
  KeptSubnormals() : were_flushed_(least_double == 0) {
    if (were_flushed_) [[unlikely]]
      stop_flushing();
  }
  KeptSubnormals(const KeptSubnormals&) = delete;
  KeptSubnormals& operator=(const KeptSubnormals&) = delete;
  ~KeptSubnormals() {
    if (were_flushed_) [[unlikely]]
      restore();
  }

 private:
  void stop_flushing();
  void restore() const;

  // Volatile, so that the processor compares it and not the compiler.
  static inline const volatile double least_double = std::numeric_limits<double>::denorm_min();

  bool were_flushed_;
#ifdef __SSE2__
  unsigned callers_;
#else
  std::fenv_t callers_;
#endif
};

}  // namespace graze::detail
