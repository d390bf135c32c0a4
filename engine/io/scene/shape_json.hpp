#pragma once

// The shapes of docs/json.md, read and written.

#include <functional>
#include <optional>
#include <vector>

#include "graze/shape.hpp"
#include "io/scene/json_field.hpp"
#include "io/scene/model_files.hpp"

namespace graze::detail::scene_json {

/// Where a shape finds what it refers to.
struct ShapeSources {
  ModelFiles& files;
  /// Gives the shape that stands under the key `shape` of a compound's part.
  std::function<Shape(const Field&)> part;
};

/// Throws `Error` with the key's path.
Shape read_shape(const Field& shape, const ShapeSources& sources);

/// The values that `read_shape` will pass to `ShapeSources::part`.
std::vector<Field> part_shapes(const Field& shape);

/// Which model a shape asks for, if it is a mesh file. Any fault is left to `read_shape`.
std::optional<ModelFiles::Key> model_key_of(const Field& shape, const ModelFiles& files);

/// `part_json` gives what stands for a part of a compound. Throws `Error` for a shape that no file
/// can hold.
Json shape_json(const Shape& shape, const std::function<Json(const Shape&)>& part_json);

}  // namespace graze::detail::scene_json
