#include <hwy/highway.h>
#include "graze/version.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

std::int64_t compiled_target() { return HWY_TARGET; }

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze {
namespace detail {

HWY_EXPORT(compiled_target);

// Asked through the same dispatch as a query, so that it names what a query really runs.
static std::int64_t dispatched_target() { return HWY_DYNAMIC_DISPATCH(compiled_target)(); }

}  // namespace detail

std::string_view vector_target() {
  switch (const std::int64_t target = detail::dispatched_target()) {
    case HWY_AVX3:
    case HWY_AVX3_DL:
      return "AVX-512";
    case HWY_EMU128:
    case HWY_SCALAR:
      return "scalar";
    default:
      return hwy::TargetName(target);
  }
}

}  // namespace graze
#endif
