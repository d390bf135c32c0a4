#pragma once

#include "robot/check/layout.hpp"

namespace graze::detail::robot {

/// Where a body of the layout's scene is in the world, attached or not.
Placement body_placement(const Layout& layout, const Placement* frames, Scene::Handle body);

/// What holds a body to a link as the two lie at `frames`. Throws `Error` for bad input.
Attachment attachment_of(const Layout& layout, const Placement* frames, Scene::Handle body,
                         std::size_t link, const AttachOptions& options);

}  // namespace graze::detail::robot
