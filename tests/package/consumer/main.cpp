// A user's program. It passes poses, meshes and errors across the library's boundary.

#include <cmath>
#include <cstdio>
#include <graze/graze.hpp>
#include <graze/io.hpp>
#include <limits>
#include <vector>

namespace {

graze::Pose raised_by(double height) { return graze::Pose(Eigen::Translation3d(0, 0, height)); }

bool touching_is_exact() {
  const graze::Model floor({{{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}}, {{0, 1, 2}}});
  const graze::Model spike({{{0, 0, 0}, {1, 0, 1}, {0, 1, 1}}, {{0, 1, 2}}});
  const std::vector<graze::Pose> poses{raised_by(0.5), raised_by(1),
                                       raised_by(std::nextafter(1.0, 2.0))};
  return graze::intersects_batch(floor, raised_by(0), spike, poses) ==
         std::vector<bool>{true, true, false};
}

bool nan_is_refused(const graze::Model& model) {
  try {
    graze::intersects(model, raised_by(0), model,
                      raised_by(std::numeric_limits<double>::quiet_NaN()));
  } catch (const graze::Error& error) {
    return error.code() == graze::ErrorCode::invalid_pose;
  }
  return false;
}

bool meets_itself_everywhere(const graze::Model& model) {
  return graze::intersecting_triangles(model, raised_by(0), model, raised_by(0)).size() >
         model.triangle_count();
}

bool report(const char* claim, bool holds) {
  std::printf("%s: %s\n", claim, holds ? "yes" : "NO");
  return holds;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const graze::Model model(graze::load_mesh(argv[1]));
  const bool passed = report("touching is exact", touching_is_exact()) &&
                      report("NaN is refused", nan_is_refused(model)) &&
                      report("the mesh is closed", graze::summarize(model.mesh()).closed) &&
                      report("it meets itself everywhere", meets_itself_everywhere(model));
  return passed ? 0 : 1;
}
