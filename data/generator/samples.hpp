#pragma once

// Meshes for tests, benchmarks and data/meshes. Each is closed, faces outward, does not cross
// itself, is centred on the origin unless it says otherwise, and has z for its axis. Each function
// throws `Error` for sizes or counts that give no such mesh.

#include <string>
#include <vector>

#include "graze/mesh.hpp"

namespace graze::samples {

/// A box with these full lengths, of `12 * divisions^2` triangles.
TriangleMesh box(const Vec3& size, int divisions = 1);

/// A subdivided octahedron with its vertices on the sphere, of `8 * divisions^2` triangles.
TriangleMesh sphere(double radius, int divisions = 16);

/// A ring of `2 * segments * sides` triangles. `radius` reaches the middle of the tube.
TriangleMesh torus(double radius, double tube_radius, int segments = 48, int sides = 16);

/// Two half rings of `radius`, joined by bars of length `straight` along x.
TriangleMesh chain_link(double straight = 0.8, double radius = 0.4, double tube_radius = 0.15,
                        int segments = 32, int sides = 12);

/// A trefoil whose middle line reaches `radius`, in a tube of 0.13 times that.
TriangleMesh knot(double radius = 1, int segments = 120, int sides = 10);

/// The lower half of a hollow ball centred on the origin. `radius` is the outer one.
TriangleMesh bowl(double radius = 1, double thickness = 0.08, int segments = 32);

/// A piston and its cylinder.
struct PistonDesign {
  double radius = 0.5;
  double length = 0.8;
  double stroke = 1.2;      ///< The cylinder is this much longer than the piston.
  double clearance = 0.01;  ///< The least gap, however the piston is turned about its axis.
  int segments = 48;        ///< Around the axis.
  int bands = 4;            ///< Along the piston. The cylinder's bands are about as long.
};

/// Hollow from below, with two ring grooves under its crown.
TriangleMesh piston(const PistonDesign& design = {});

/// A sleeve, open at both ends.
TriangleMesh cylinder(const PistonDesign& design = {});

/// A spur gear with a pressure angle of 20 degrees.
struct GearDesign {
  int teeth = 18;             ///< At least 18: with fewer, the flanks would need an undercut.
  double tooth_module = 0.1;  ///< The pitch diameter over the number of teeth.
  double width = 0.4;         ///< Along the axis.
  double backlash = 0.05;     ///< The play between two such gears, in modules; at most 0.5.
  int flank_segments = 5;
};

inline constexpr GearDesign small_gear{.teeth = 18};
inline constexpr GearDesign large_gear{.teeth = 31};

/// An involute gear with a bore, and one tooth centred on +x.
TriangleMesh gear(const GearDesign& design = {});

/// The pose, on the +x axis, at which `driven` meshes with a `driver` that stands at the origin
/// and is turned by `driver_angle` radians about z. Both must have one module.
Pose driven_gear_pose(const GearDesign& driver, const GearDesign& driven, double driver_angle);

/// A bolt and its nut, with a right-handed thread of the ISO metric profile.
struct ThreadDesign {
  double radius = 0.5;      ///< Of the bolt's crests.
  double pitch = 0.25;      ///< Less than the radius.
  double clearance = 0.02;  ///< The nut's thread lies this much further from the axis.
  int bolt_turns = 10;
  int nut_turns = 3;
  int segments = 48;  ///< Around the axis: a multiple of 48, so that every corner has a vertex.
};

/// The thread rises from z = 0, and the hexagonal head lies below that.
TriangleMesh bolt(const ThreadDesign& design = {});

/// A hexagonal nut that stands on z = 0. It fits the bolt when it is raised by one pitch for each
/// turn about z.
TriangleMesh nut(const ThreadDesign& design = {});

/// A Geneva drive of four slots. The crank's pin circles at a radius of 1, and the two axes are the
/// square root of 2 apart.
struct GenevaDesign {
  double pin_radius = 0.1;
  double lock_radius = 0.8;  ///< Of the disc on the crank that holds the wheel between moves.
  double clearance = 0.004;  ///< Around the pin and the disc.
  double thickness = 0.2;
};

/// Its slots lie along the diagonals, and its hollows for the disc along x and y.
TriangleMesh geneva_wheel(const GenevaDesign& design = {});

/// The crank's disc, which is cut away towards a pin on +x. The pin is not a part of it.
TriangleMesh geneva_lock(const GenevaDesign& design = {});

/// A cup of radius 0.5 that stands on z = 0, and is open at z = 1.2.
TriangleMesh cup();

/// A wheel of radius 1 and width 0.6, with a rounded tread and dished sides.
TriangleMesh wheel();

/// A block of 12 by 4 along x and y. Its top is level with z = 0 at both ends, and hilly between.
TriangleMesh terrain();

struct NamedMesh {
  std::string name;
  TriangleMesh mesh;
};

/// The meshes of data/meshes, rounded to six decimals as they are there.
std::vector<NamedMesh> bundled_meshes();

/// An OBJ file that reads back as exactly this mesh.
std::string obj_text(const TriangleMesh& mesh);

}  // namespace graze::samples
