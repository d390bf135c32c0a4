#include "info/sensor_info.hpp"

#include "common/output.hpp"
#include "common/text.hpp"
#include "graze/mass.hpp"

namespace graze::cli {
namespace {

/// Each fact has a key for JSON, and a label and a text for people.
class SensorFacts {
 public:
  explicit SensorFacts(const ShapeFile& file) : radius_(file.bounds.diagonal().norm() / 2) {
    if (const auto* cloud = file.shape.get_if<PointCloud>()) add_cloud(*cloud);
    if (const auto* voxels = file.shape.get_if<Voxels>()) add_voxels(*voxels);
    add_point("min", "min", file.bounds.min());
    add_point("max", "max", file.bounds.max());
    lines.emplace_back("size", format_point(file.bounds.sizes(), radius_));
  }

  Json json;
  std::vector<std::pair<const char*, std::string>> lines;

 private:
  void add_cloud(const PointCloud& cloud) {
    json["type"] = "points";
    add_count("points", "points", cloud.point_count());
    add_count("skipped", "skipped, not finite", cloud.skipped_count());
    add_number("radius", "radius", cloud.radius());
    // Balls of any one size have the centre of their points.
    add_point("center_of_mass", "centre of mass",
              mass_properties(PointCloud(cloud.points(), 1)).center);
  }

  void add_voxels(const Voxels& voxels) {
    std::uint64_t cells = 0;
    for (const Voxels::Cube& cube : voxels.cubes())
      cells += std::uint64_t{1} * cube.side * cube.side * cube.side;
    json["type"] = "voxels";
    add_number("size", "side of a cell", voxels.size());
    add_count("cells", "filled cells", cells);
    add_count("cubes", "cubes, some merged", voxels.cube_count());
    const MassProperties at_unit_density = mass_properties(voxels);
    add_number("volume", "volume", at_unit_density.mass);
    add_point("center_of_mass", "centre of mass", at_unit_density.center);
  }

  void add_count(const char* key, const char* label, std::uint64_t count) {
    json[key] = count;
    lines.emplace_back(label, format_count(count));
  }
  void add_number(const char* key, const char* label, double number) {
    json[key] = number;
    lines.emplace_back(label, fmt::format("{:.6g}", number));
  }
  void add_point(const char* key, const char* label, const Vec3& point) {
    json[key] = json_of(point);
    lines.emplace_back(label, format_point(point, radius_));
  }

  double radius_;
};

}  // namespace

void print_sensor_info(const ShapeFile& file, bool as_json) {
  const SensorFacts facts(file);
  if (as_json) return print_json(facts.json);
  print_line("{}", file.name);
  for (const auto& [label, text] : facts.lines) print_line("  {:20}{}", label, text);
}

}  // namespace graze::cli
