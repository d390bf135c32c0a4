#pragma once

#include "graze/world.hpp"

namespace graze::detail {

/// What one body brings to a pair.
ContactMaterial material_of(const BodyOptions& options);

/// That of two bodies which have none of their own.
ContactMaterial mixed(const ContactMaterial& a, const ContactMaterial& b);

/// Throws `Error`, which speaks of "its" values, for one that is not possible.
void check_material(const ContactMaterial& material);

}  // namespace graze::detail
