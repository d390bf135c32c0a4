#pragma once

#include "robot/check/layout.hpp"

namespace graze::detail::robot {

/// Where a body of the layout's scene is in the world, attached or not.
Placement body_placement(const Layout& layout, const Placement* frames, Scene::Handle body);

/// A body's shape, ready to be carried. Throws `Error` if it has no bounds.
std::vector<WrappedShape> carried_shapes(const Shape& shape);

/// What holds a body to a link as the two lie at `frames`. Throws `Error` for bad input.
Attachment attachment_of(const Layout& layout, const Placement* frames, Scene::Handle body,
                         std::size_t link, const AttachOptions& options);

}  // namespace graze::detail::robot
