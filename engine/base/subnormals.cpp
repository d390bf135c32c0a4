#include "base/subnormals.hpp"

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace graze::detail {

#ifdef __SSE2__

// The portable calls also save the x87 unit, which takes longer than a small query.
void KeptSubnormals::stop_flushing() {
  callers_ = _mm_getcsr();
  _mm_setcsr(callers_ & ~(_MM_FLUSH_ZERO_MASK | _MM_DENORMALS_ZERO_MASK));
}

void KeptSubnormals::restore() const { _mm_setcsr(callers_); }

#else

void KeptSubnormals::stop_flushing() {
  std::fegetenv(&callers_);
  std::fesetenv(FE_DFL_ENV);
}

void KeptSubnormals::restore() const { std::fesetenv(&callers_); }

#endif

}  // namespace graze::detail
