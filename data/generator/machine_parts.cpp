#include <algorithm>
#include <cmath>

#include "samples.hpp"
#include "surfaces.hpp"

namespace graze::samples {
namespace {

constexpr double pressure_angle = 20 * pi / 180;

void validate(const PistonDesign& design) {
  require(design.radius > 0 && design.length > 0 && design.stroke >= 0 && design.clearance >= 0,
          "a piston needs a positive radius and length, and no negative stroke or clearance");
  require(design.segments >= 3 && design.bands >= 1, "a piston needs 3 segments and 1 band");
}

// Splits the walls of a profile, so that none is longer than one of the design's bands.
TriangleMesh revolve_in_bands(const std::vector<ProfilePoint>& corners,
                              const PistonDesign& design) {
  const double band = design.length / design.bands;
  std::vector<ProfilePoint> profile;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const ProfilePoint from = corners[i], to = corners[(i + 1) % corners.size()];
    const bool is_wall = from.radius == to.radius && from.radius > 0;
    const long steps = is_wall ? std::max(1L, std::lround(std::abs(to.z - from.z) / band)) : 1;
    for (long step = 0; step < steps; ++step) {
      profile.push_back({from.radius, std::lerp(from.z, to.z, 1.0 * step / steps)});
    }
  }
  return revolve(profile, design.segments);
}

double pitch_radius(const GearDesign& design) { return design.tooth_module * design.teeth / 2; }

struct FlankPoint {
  double radius;
  double half_angle;  // From the middle of the tooth.
};

// From root to tip. The half angle falls strictly, so the outline is star-shaped about the axis.
std::vector<FlankPoint> flank(const GearDesign& design) {
  const double pitch = pitch_radius(design);
  const double base = pitch * std::cos(pressure_angle);
  const double root = pitch - 1.25 * design.tooth_module;
  const auto roll_at = [&](double radius) {
    return std::sqrt(std::max(0.0, radius * radius / (base * base) - 1));
  };
  const auto involute = [](double roll) { return roll - std::atan(roll); };
  const double half_angle_at_base =
      (pi - design.backlash) / (2 * design.teeth) + involute(roll_at(pitch));

  std::vector<FlankPoint> points;
  // No involute exists inside the base circle, and no mating tooth touches there.
  if (root < base) points.push_back({root, half_angle_at_base + 0.1 * (base - root) / root});
  for (int step = 0; step <= design.flank_segments; ++step) {
    const double roll = std::lerp(roll_at(root), roll_at(pitch + design.tooth_module),
                                  1.0 * step / design.flank_segments);
    points.push_back({base * std::hypot(1, roll), half_angle_at_base - involute(roll)});
  }
  return points;
}

}  // namespace

TriangleMesh piston(const PistonDesign& design) {
  validate(design);
  // In radii and lengths: the hollow, the skirt, two grooves and the crown.
  std::vector<ProfilePoint> corners{
      {0, 0.1},  {0.8, 0.1}, {0.8, -0.5},  {1, -0.5},    {1, 0.2},  {0.92, 0.2}, {0.92, 0.26},
      {1, 0.26}, {1, 0.33},  {0.92, 0.33}, {0.92, 0.39}, {1, 0.39}, {1, 0.5},    {0, 0.5}};
  for (ProfilePoint& corner : corners) {
    corner = {corner.radius * design.radius, corner.z * design.length};
  }
  return revolve_in_bands(corners, design);
}

TriangleMesh cylinder(const PistonDesign& design) {
  validate(design);
  // The middles of the bore's facets, not its vertices, are nearest the piston.
  const double bore = (design.radius + design.clearance) / std::cos(pi / design.segments);
  const double outside = bore + 0.2 * design.radius;
  const double top = (design.length + design.stroke) / 2;
  return revolve_in_bands({{bore, -top}, {outside, -top}, {outside, top}, {bore, top}}, design);
}

TriangleMesh gear(const GearDesign& design) {
  require(design.teeth >= 18 && design.flank_segments >= 1,
          "a gear needs at least 18 teeth and 1 flank segment");
  require(design.tooth_module > 0 && design.width > 0, "a gear needs a positive module and width");
  require(design.backlash >= 0 && design.backlash <= 0.5, "a gear needs a backlash from 0 to 0.5");
  const std::vector<FlankPoint> points = flank(design);
  const double bore = 0.3 * pitch_radius(design);
  const double top = design.width / 2;
  std::vector<Ring> rings(4);
  const auto add = [&](double radius, double angle) {
    rings[0].push_back(polar(bore, angle, -top));
    rings[1].push_back(polar(radius, angle, -top));
    rings[2].push_back(polar(radius, angle, top));
    rings[3].push_back(polar(bore, angle, top));
  };
  for (int tooth = 0; tooth < design.teeth; ++tooth) {
    const double middle = 2 * pi * tooth / design.teeth;
    for (const FlankPoint& point : points) add(point.radius, middle - point.half_angle);
    for (std::size_t i = points.size(); i-- > 0;) {
      add(points[i].radius, middle + points[i].half_angle);
    }
  }
  return loft(rings);
}

Pose driven_gear_pose(const GearDesign& driver, const GearDesign& driven, double driver_angle) {
  require(driver.tooth_module == driven.tooth_module, "gears that mesh need one module");
  // At rest a gap must face the driver, as one already does if the number of teeth is odd.
  const double at_rest = driven.teeth % 2 == 1 ? 0 : pi / driven.teeth;
  Pose pose(Eigen::AngleAxisd(at_rest - driver_angle * driver.teeth / driven.teeth, Vec3::UnitZ()));
  pose.translation() = Vec3(pitch_radius(driver) + pitch_radius(driven), 0, 0);
  return pose;
}

}  // namespace graze::samples
