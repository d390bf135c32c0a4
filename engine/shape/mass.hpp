#pragma once

#include "graze/mass.hpp"
#include "mesh/bulk.hpp"

namespace graze::detail {

/// A half-space has no volume here, and an infinite thickness.
Bulk bulk_of(ShapeRef shape);

MassProperties with_mass(const Bulk& bulk, double mass);

}  // namespace graze::detail
