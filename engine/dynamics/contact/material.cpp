#include "dynamics/contact/material.hpp"

#include "dynamics/body/rigid_body.hpp"
#include "graze/error.hpp"

namespace graze::detail {

ContactMaterial material_of(const BodyOptions& options) {
  return {options.friction,          options.restitution,       options.rolling_friction,
          options.spinning_friction, options.contact_stiffness, options.contact_damping};
}

ContactMaterial mixed(const ContactMaterial& a, const ContactMaterial& b) {
  ContactMaterial both{std::sqrt(a.friction * b.friction), std::max(a.restitution, b.restitution),
                       std::max(a.rolling_friction, b.rolling_friction),
                       std::max(a.spinning_friction, b.spinning_friction)};
  if (a.stiffness && b.stiffness) {
    // Each pad takes a share of the overlap, and its damper sees that share of the speed.
    const double share = *b.stiffness / (*a.stiffness + *b.stiffness);
    both.stiffness = share * *a.stiffness;
    both.damping = share * share * a.damping + (1 - share) * (1 - share) * b.damping;
  } else {
    const ContactMaterial& pad = a.stiffness ? a : b;
    both.stiffness = pad.stiffness;
    both.damping = pad.damping;
  }
  return both;
}

void check_material(const ContactMaterial& material) {
  checked_amount(material.friction, "friction");
  checked_amount(material.restitution, "restitution", 1);
  checked_amount(material.rolling_friction, "rolling friction");
  checked_amount(material.spinning_friction, "spinning friction");
  checked_amount(material.damping, "contact damping");
  if (material.stiffness && checked_amount(*material.stiffness, "contact stiffness") == 0)
    throw Error(ErrorCode::invalid_argument, "its contact stiffness is zero");
  if (!material.stiffness && material.damping > 0)
    throw Error(ErrorCode::invalid_argument, "it has a contact damping, but no contact stiffness");
}

}  // namespace graze::detail
