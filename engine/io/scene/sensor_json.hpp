#pragma once

// Point clouds, voxels and height fields in JSON, read and written.

#include "io/scene/shape_json.hpp"

namespace graze::detail::scene_json {

Shape read_point_cloud(const Field& shape, const ShapeSources& sources);
Shape read_voxels(const Field& shape, const ShapeSources& sources);
Shape read_height_field(const Field& shape, const ShapeSources& sources);

Json point_cloud_json(const PointCloud& cloud);
Json voxels_json(const Voxels& voxels);
Json height_field_json(const HeightField& field);

}  // namespace graze::detail::scene_json
