#pragma once

// The candidates of a pair, by the kinds of its shapes.

#include "query/contacts/candidate.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

Lengths lengths_of(const Operand& a, const Operand& b, double margin);

/// For any two shapes, in either order.
void add_candidates(const Operand& a, const Operand& b, const Lengths& lengths, Candidates& found);

/// `a` is a composite, and `b` may be one.
void add_composite_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                            Candidates& found);

/// `a` is voxels or a height field.
void add_grid_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                       Candidates& found);

/// `b` is a mesh, and `a` is convex or a mesh.
void add_mesh_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                       Candidates& found);

/// The same for meshes that are searched triangle by triangle.
void add_plain_mesh_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                             Candidates& found);

/// The same if either mesh has bundles. Returns whether one does.
bool add_bundle_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                         Candidates& found);

}  // namespace graze::detail
