#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace graze::cli {

/// A report with tables, plots and a view of the trees' levels. The comparison needs its boxes.
std::string compare_page(const MeshFile& a, const MeshFile& b, const Pose& pose_b,
                         const Comparison& comparison);

}  // namespace graze::cli
