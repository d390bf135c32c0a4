#pragma once

#include <string>

#include "collide/meeting.hpp"

namespace graze::cli {

/// A page that shows both meshes, with the triangles that meet marked.
std::string collide_page(const Meeting& meeting);

}  // namespace graze::cli
