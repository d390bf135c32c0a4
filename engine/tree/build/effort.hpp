#pragma once

namespace graze::detail {

/// How hard a build looks for good cuts and tight boxes.
enum class BuildEffort {
  full,
  quick,  // It cuts across the widest axis, and leaves each box on its principal axes.
};

}  // namespace graze::detail
