#pragma once

#include <array>
#include <string_view>

namespace graze::bench {

/// One table of the report.
struct Measure {
  std::string_view name;  ///< As in `Case::measure` and in filters.
  std::string_view title;
  std::string_view unit;
  double scale;                ///< From seconds or bytes to `unit`.
  std::string_view subject;    ///< The contender that the best of the others is divided by.
  double tolerance = 0;        ///< By how much the values of two equal answers may differ.
  bool checks_itself = false;  ///< The subject's program confirms its answers, so no rival need.
};

inline constexpr std::array measures{
    Measure{"intersects", "`intersects`", "µs a query", 1e6, "Graze"},
    Measure{"pairs", "`intersecting_triangles`", "µs a query", 1e6, "Graze"},
    Measure{"rays", "`cast_ray`", "µs a ray", 1e6, "Graze", 1e-3},
    Measure{"rays_camera", "`cast_ray_batch`, a camera", "ns a ray", 1e9, "Graze", 1e-3},
    Measure{"rays_lidar", "`cast_ray_batch`, a lidar", "ns a ray", 1e9, "Graze", 1e-3},
    Measure{"closest_near", "`closest_point`, near the surface", "µs a point", 1e6, "Graze", 1e-9},
    Measure{"closest_far", "`closest_point`, far from it", "µs a point", 1e6, "Graze", 1e-9},
    Measure{"self", "`self_intersections`", "ns a triangle", 1e9, "Graze"},
    Measure{"build", "Building a model", "ns a triangle", 1e9, "Graze"},
    Measure{"quick_build", "A quick build", "ns a triangle", 1e9, "Graze"},
    Measure{"quick_intersects", "`intersects` after a quick build", "µs a query", 1e6, "quick"},
    Measure{"quick_distance", "`distance` after a quick build", "µs a query", 1e6, "quick", 1e-9},
    Measure{"memory", "Memory", "bytes a triangle", 1, "Graze"},
    Measure{"hull_distance", "`distance`, hulls", "ns a query", 1e9, "Graze", 1e-4},
    Measure{"hull_depth", "`signed_distance`, hulls", "ns a query", 1e9, "Graze", 1e-4},
    Measure{"primitive_distance", "`distance`, primitives", "ns a query", 1e9, "Graze", 1e-4},
    Measure{"primitive_depth", "`signed_distance`, primitives", "ns a query", 1e9, "Graze", 1e-4},
    Measure{"mesh_distance", "`distance` between meshes", "µs a query", 1e6, "Graze", 1e-9},
    Measure{"mesh_depth", "Depth of meshes, beside a peer's plain distance", "median µs", 1e6,
            "Graze"},
    Measure{"shape_mesh_distance", "`distance` from a primitive to a mesh", "µs a query", 1e6,
            "Graze", 1e-6},
    Measure{"shape_mesh_intersects", "`intersects` of a primitive and a mesh", "µs a query", 1e6,
            "Graze"},
    Measure{"mesh_impact", "`time_of_impact` between meshes", "µs a query", 1e6, "Graze", 1e-2,
            true},
    Measure{"mesh_cache", "`distance` between meshes on a path", "µs a query", 1e6, "with cache",
            1e-9},
    Measure{"mesh_cache_slow", "`distance` on a slow path", "µs a query", 1e6, "with cache", 1e-9},
    Measure{"mesh_cache_jumps", "`distance` on a path of jumps", "µs a query", 1e6, "with cache",
            1e-9},
    Measure{"within_cache", "`within_distance` between meshes on a path", "µs a query", 1e6,
            "with cache"},
    Measure{"within_cache_slow", "`within_distance` on a slow path", "µs a query", 1e6,
            "with cache"},
    Measure{"within_cache_jumps", "`within_distance` on a path of jumps", "µs a query", 1e6,
            "with cache"},
    Measure{"hull_cache", "`distance` between hulls on a path", "µs a query", 1e6, "with cache",
            1e-9},
    Measure{"broad_phase", "Moving boxes and listing their pairs", "µs a step", 1e6, "Graze"},
    Measure{"robot", "A robot's configurations", "µs a configuration", 1e6, "Graze"},
    Measure{"robot_distances", "A robot's distances within 10 cm", "µs a configuration", 1e6,
            "Graze", 1e-7},
    Measure{"robot_edges", "A robot's free edges of a radian, proved", "µs an edge", 1e6, "Graze"},
    Measure{"robot_plans", "RRT-Connect, and whether its path is free", "median µs", 1e6, "Graze",
            0, true},
    Measure{"batch_intersects", "`intersects_batch`", "µs a query", 1e6, "2 threads"},
    Measure{"batch_pairs", "`intersecting_triangles_batch`", "µs a query", 1e6, "2 threads"},
    Measure{"cloud_build", "Building a point cloud", "ns a point", 1e9, "Graze"},
    Measure{"cloud_memory", "Memory of a point cloud", "bytes a point", 1, "Graze"},
    Measure{"voxel_build", "Building voxels of 1 cm", "ns a point", 1e9, "Graze"},
    Measure{"robot_voxels", "A robot against voxels", "µs a configuration", 1e6, "Graze"},
    Measure{"robot_cloud", "A robot against a point cloud, beside an octree of it",
            "µs a configuration", 1e6, "Graze", 0, true},
    Measure{"field_intersects", "`intersects` with a height field", "µs a query", 1e6, "Graze"},
    Measure{"field_memory", "Memory of a height field", "bytes a sample", 1, "Graze"},
    Measure{"refit", "Deforming a model", "ns a triangle", 1e9, "refitted"},
    Measure{"bent_intersects", "`intersects` after a bend of 45 degrees", "µs a query", 1e6,
            "refitted"},
};

}  // namespace graze::bench
