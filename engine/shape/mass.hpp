#pragma once

#include "graze/mass.hpp"
#include "mesh/volume_moments.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {

/// A half-space has no volume here, and an infinite thickness.
VolumeMoments volume_moments_of(const ShapeView& shape);

MassProperties with_mass(const VolumeMoments& moments, double mass);

}  // namespace graze::detail
