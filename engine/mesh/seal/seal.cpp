#include "mesh/seal/seal.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/bounds.hpp"
#include "base/direction.hpp"
#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "mesh/cavities.hpp"
#include "mesh/edges.hpp"
#include "mesh/seal/rim.hpp"
#include "mesh/sides.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {
namespace {

// Holes are measured by the area that spans them, as a share of the surface's own.
constexpr double small_holes = 0.04;
constexpr double sheet_holes = 0.4;  // Half a sphere has 0.5, and a flat sheet 1.
// The mouth of any bowl, cup or tube is at least as wide as the space in it is thick.
constexpr double narrow_hole = 0.95;
// A cap is a hole, and not a crack, if its gap is wider than this share of its shell's size.
constexpr double crack_share = 0x1p-6;

// Seen from a hole, its own shell fills half of all directions. If the other shells fill half of
// the rest, the hole is covered or buried.
constexpr double covering_winding = 0.25;
// That holds only for shells that close up together, whose areas, as vectors, then nearly cancel.
constexpr double closed_net_area = 0.15;
// Each sample takes a pass over the mesh, so only the largest open shells get them.
constexpr std::size_t most_sampled_shells = 16;
constexpr int samples_of_a_hole = 6;
// A rim rests on other shells if all but one of so many points are within a crack's width of them.
constexpr int samples_of_a_rim = 12;
constexpr double resting_gap = 0x1p-7;
// The caps of a cover go where the winding number is this much below a half.
constexpr double cover_bulge = 0.2;

/// Whether a triangle comes within about `reach` of the origin.
bool is_near_origin(const Triangle& corners, double reach) {
  if (gap_between(bounds_of(corners), Bounds::around({}, {})) > reach) return false;
  const Point normal = normalised(cross(corners[1] - corners[0], corners[2] - corners[0]));
  for (int i = 0; i < 3; ++i) {
    const Point inward = normalised(cross(normal, corners[(i + 1) % 3] - corners[i]));
    if (dot(inward, corners[i]) > reach) return false;
  }
  return squared(normal) > 0 && std::abs(dot(normal, corners[0])) <= reach;
}

/// Patches that are joined at seams, with their caps.
struct SealedShell {
  bool is_hole(const Cap& cap) const { return cap.gap_width > crack_share * std::sqrt(area); }
  bool is_flat() const { return std::abs(volume) <= 1e-9 * area * std::sqrt(area); }
  bool is_sheet() const { return hole_area > sheet_holes * area || is_flat(); }
  /// Whether it is a part with faults, and not a container.
  bool is_nearly_closed() const {
    const double thickness = 4 * std::abs(volume) / (area + hole_area);
    return hole_area <= small_holes * area || widest_hole < narrow_hole * thickness;
  }

  double area = 0, hole_area = 0, widest_hole = 0, volume = 0;
  bool encloses = false;
};

/// Corners in rising order, and 1 if that keeps the winding or else -1.
std::pair<IndexTriangle, int> sorted_corners(IndexTriangle corners) {
  const int rises =
      int{corners[0] < corners[1]} + int{corners[1] < corners[2]} + int{corners[2] < corners[0]};
  std::ranges::sort(corners);
  return {corners, rises == 2 ? 1 : -1};
}

/// The triangles that have the same three corners as an earlier one.
class Repeats {
 public:
  explicit Repeats(const TriangleMesh& mesh) : first_of(mesh.triangles.size()) {
    std::vector<std::pair<IndexTriangle, std::uint32_t>> order(first_of.size());
    for (std::uint32_t t = 0; t < order.size(); ++t)
      order[t] = {sorted_corners(mesh.triangles[t]).first, t};
    std::ranges::sort(order);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const bool repeats = i > 0 && order[i].first == order[i - 1].first;
      first_of[order[i].second] = repeats ? first_of[order[i - 1].second] : order[i].second;
    }
  }

  /// The mesh with its repeats collapsed to points, which have no edges. Two copies that face each
  /// other are either a wall between two flush shells, which then goes whole, or one face that was
  /// written twice. The reading that leaves fewer open edges wins.
  TriangleMesh collapsed(TriangleMesh mesh) const {
    std::vector<int> balance(first_of.size());
    for (std::uint32_t t = 0; t < first_of.size(); ++t) {
      balance[first_of[t]] += sorted_corners(mesh.triangles[t]).second;
      if (first_of[t] != t) mesh.triangles[t] = {};
    }
    TriangleMesh without_walls = mesh;
    for (std::uint32_t t = 0; t < first_of.size(); ++t) {
      if (balance[t] == 0) without_walls.triangles[t] = {};
    }
    if (without_walls.triangles == mesh.triangles) return mesh;
    const Closure closure(without_walls);
    return closure.has_area && closure.open_edges < Closure(mesh).open_edges ? without_walls : mesh;
  }

  std::vector<std::uint32_t> first_of;
};

class Sealer {
 public:
  explicit Sealer(const TriangleMesh& welded_mesh)
      : whole_(welded_mesh),
        repeats_(whole_),
        mesh_(repeats_.collapsed(whole_)),
        uses_(edge_uses(mesh_)),
        patches_(patches_of(uses_, mesh_.triangles.size())) {
    normalise_vertices();
    std::vector<RimEdge> rim = rims_of_patches();
    zip_cracks(vertices_, rim, caps_);
    std::vector<double> areas(mesh_.triangles.size());
    for (std::size_t t = 0; t < areas.size(); ++t)
      areas[patches_.group_of[t]] += area_of(vertices_, mesh_.triangles[t]);
    patch_signs_ = orient_patches(vertices_, rim, areas);
    rim = join_shells(std::move(rim));
    cancel_opposite_edges(rim);
    fill_holes(vertices_, rim, caps_);
    measure_shells();
    excuse_covered_holes(rim);
    judge_shells();
  }

  bool encloses_anything() const {
    return std::ranges::any_of(shells_, [](const auto& entry) { return entry.second.encloses; });
  }

  bool has_opposite_shells() const {
    const auto has_sign = [&](double sign) {
      return std::ranges::any_of(shells_, [&](const auto& entry) {
        return entry.second.encloses && sign * entry.second.volume > 0;
      });
    };
    return has_sign(1) && has_sign(-1);
  }

  /// Welding keeps each triangle's place, so `given` tells its own index for each vertex.
  Seal append_caps(IndexedMesh& given) const {
    using Role = Seal::Role;
    Seal seal;
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      const std::uint32_t first = repeats_.first_of[t];
      const auto winding = [&](std::uint32_t i) {
        return sorted_corners(whole_.triangles[i]).second;
      };
      const int side = side_of(first) * winding(first) * winding(t);
      const bool encloses = side != 0 && shell_of_triangle(first).encloses;
      seal.sides.push_back(static_cast<std::int8_t>(encloses ? side : 0));
      const bool is_redundant = t != first || side == 0 || shell_of_triangle(t).area == 0;
      seal.roles.push_back(is_redundant ? Role::redundant : encloses ? Role::wall : Role::sheet);
      seal.has_sheets |= seal.roles.back() == Role::sheet;
    }
    std::vector<std::uint32_t> given_index(vertices_.size());
    for (std::size_t t = 0; t < whole_.triangles.size(); ++t) {
      for (int i = 0; i < 3; ++i) given_index[whole_.triangles[t][i]] = given.triangles[t][i];
    }
    for (const auto& [corners, count] : net_caps()) {
      const auto [a, b, c] = corners;
      for (int i = 0; i < std::abs(count); ++i, ++seal.cap_count) {
        given.triangles.push_back(
            {given_index[a], given_index[count > 0 ? b : c], given_index[count > 0 ? c : b]});
      }
    }
    given.triangles.shrink_to_fit();
    seal.sides.resize(given.triangles.size(), 1);
    seal.roles.resize(given.triangles.size(), Role::wall);
    return seal;
  }

 private:
  void normalise_vertices() {
    vertices_.resize(mesh_.vertices.size());
    std::ranges::transform(mesh_.vertices, vertices_.begin(), to_point);
    const Bounds bounds = bounds_of(vertices_);
    const double diagonal = dot(bounds.size(), unit_or_x(bounds.size()));
    for (Point& vertex : vertices_) vertex = (vertex - bounds.center()) / diagonal;
  }

  std::vector<RimEdge> rims_of_patches() const {
    std::vector<RimEdge> rim;
    for_each_edge(uses_, [&](std::span<const EdgeUse> edge) {
      const auto run = [&](const EdgeUse& use) {
        return use.direction * patches_.sides[use.triangle];
      };
      if (edge.size() == 2 && run(edge[0]) != run(edge[1])) return;
      for (const EdgeUse& use : edge) {
        const std::uint32_t patch = patches_.group_of[use.triangle];
        rim.push_back(run(use) > 0 ? RimEdge{use.low, use.high, patch}
                                   : RimEdge{use.high, use.low, patch});
      }
    });
    return rim;
  }

  /// Gives the rim and the caps to the shells, turned as their patches are, and returns that rim.
  std::vector<RimEdge> join_shells(std::vector<RimEdge> rim) {
    std::erase_if(rim, [&](const RimEdge& edge) { return patch_signs_[edge.patch] == 0; });
    std::erase_if(caps_, [&](const Cap& cap) { return patch_signs_[cap.patch] == 0; });
    DisjointSets joined(patch_signs_.size());
    for_each_seam(rim, [&](std::span<const RimEdge> seam) {
      for (const RimEdge& edge : seam) joined.join(edge.patch, seam[0].patch);
    });
    shell_of_patch_.resize(patch_signs_.size());
    for (std::uint32_t p = 0; p < patch_signs_.size(); ++p) shell_of_patch_[p] = joined.least(p);
    for (RimEdge& edge : rim) {
      if (patch_signs_[edge.patch] < 0) std::swap(edge.from, edge.to);
      edge.patch = shell_of_patch_[edge.patch];
    }
    for (Cap& cap : caps_) {
      if (patch_signs_[cap.patch] < 0) std::swap(cap.corners[0], cap.corners[1]);
      cap.patch = shell_of_patch_[cap.patch];
    }
    return rim;
  }

  /// 0 for a triangle that was collapsed or dropped.
  int side_of(std::uint32_t t) const {
    const auto& [a, b, c] = mesh_.triangles[t];
    if (a == b || b == c || c == a) return 0;
    return patches_.sides[t] * patch_signs_[patches_.group_of[t]];
  }

  const SealedShell& shell_of_triangle(std::uint32_t t) const {
    return shells_.at(shell_of_patch_[patches_.group_of[t]]);
  }

  void measure_shells() {
    // About a vertex of the shell, so that a small one far from the middle keeps its digits.
    const auto cone_volume = [&](std::uint32_t shell, const IndexTriangle& corners) {
      const Point& apex = vertices_[mesh_.triangles[shell][0]];
      const auto arm = [&](int i) { return vertices_[corners[i]] - apex; };
      return dot(arm(0), cross(arm(1), arm(2))) / 6;
    };
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      if (side_of(t) == 0) continue;
      const std::uint32_t shell = shell_of_patch_[patches_.group_of[t]];
      shells_[shell].area += area_of(vertices_, mesh_.triangles[t]);
      shells_[shell].volume += side_of(t) * cone_volume(shell, mesh_.triangles[t]);
    }
    for (const Cap& cap : caps_) {
      SealedShell& shell = shells_[cap.patch];
      shell.volume += cone_volume(cap.patch, cap.corners);
      if (!shell.is_hole(cap)) continue;
      shell.hole_area += area_of(vertices_, cap.corners);
      shell.widest_hole = std::max(shell.widest_hole, cap.gap_width);
    }
  }

  /// The generalised winding number of all shells but one.
  double winding_of_others(std::uint32_t shell, const Point& point) const {
    double sum = 0;
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      if (side_of(t) == 0 || shell_of_patch_[patches_.group_of[t]] == shell) continue;
      const auto& [a, b, c] = mesh_.triangles[t];
      sum += side_of(t) *
             winding_share(vertices_[a] - point, vertices_[b] - point, vertices_[c] - point);
    }
    return sum;
  }

  bool is_covered(std::uint32_t index) const {
    const SealedShell& shell = shells_.at(index);
    double winding = 0, passed = 0;
    int samples = 0;
    for (const Cap& cap : caps_) {
      if (cap.patch != index || !shell.is_hole(cap)) continue;
      passed += area_of(vertices_, cap.corners);
      const auto& [a, b, c] = cap.corners;
      for (; (samples + 0.5) * shell.hole_area < samples_of_a_hole * passed; ++samples)
        winding += winding_of_others(index, (vertices_[a] + vertices_[b] + vertices_[c]) / 3);
    }
    return std::copysign(1.0, shell.volume) * winding > covering_winding * samples;
  }

  bool touches_others(std::uint32_t shell, const Point& point) const {
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      if (side_of(t) == 0 || shell_of_patch_[patches_.group_of[t]] == shell) continue;
      const auto& [a, b, c] = mesh_.triangles[t];
      if (is_near_origin({vertices_[a] - point, vertices_[b] - point, vertices_[c] - point},
                         resting_gap))
        return true;
    }
    return false;
  }

  /// A cover that is set on a closed body may have its cap in the space between the two, where the
  /// body's winding number is 0. Its rim then shows that it has no mouth.
  bool rests_on_others(std::uint32_t shell, std::span<const RimEdge> rim) const {
    const auto length_in_shell = [&](const RimEdge& edge) {
      return edge.patch == shell ? length(vertices_[edge.to] - vertices_[edge.from]) : 0;
    };
    double perimeter = 0, passed = 0;
    for (const RimEdge& edge : rim) perimeter += length_in_shell(edge);
    int samples = 0, misses = 0;
    for (const RimEdge& edge : rim) {
      passed += length_in_shell(edge);
      for (; (samples + 0.5) * perimeter < samples_of_a_rim * passed; ++samples) {
        const Point middle = (vertices_[edge.from] + vertices_[edge.to]) / 2;
        if (!touches_others(shell, middle) && std::abs(winding_of_others(shell, middle)) < 0.5 &&
            ++misses > 1)
          return false;
      }
    }
    return true;
  }

  /// A housing and its covers may overlap without meeting rim to rim. Each is then closed by
  /// itself.
  void excuse_covered_holes(std::span<const RimEdge> rim) {
    Point net_area{};
    double area = 0;
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      const auto& [a, b, c] = mesh_.triangles[t];
      const Point vector =
          side_of(t) * cross(vertices_[b] - vertices_[a], vertices_[c] - vertices_[a]);
      net_area = net_area + vector;
      area += length(vector);
    }
    if (shells_.size() < 2 || length(net_area) > closed_net_area * area) return;
    std::vector<std::pair<double, std::uint32_t>> open;
    double body_volume = 0;
    for (const auto& [index, shell] : shells_) {
      if (std::abs(shell.volume) > std::abs(body_volume)) body_volume = shell.volume;
      if (!shell.is_flat() && (shell.is_sheet() || !shell.is_nearly_closed()))
        open.emplace_back(-std::abs(shell.volume), index);
    }
    std::ranges::sort(open);
    open.resize(std::min(open.size(), most_sampled_shells));
    for (const auto& entry : open) {
      SealedShell& shell = shells_[entry.second];
      // A cover faces as its body does and is smaller, which two tubes in each other are not.
      const bool may_be_cover = body_volume / shell.volume > 2;
      if (!is_covered(entry.second) && !(may_be_cover && rests_on_others(entry.second, rim)))
        continue;
      shell.hole_area = 0;
      has_covers_ = true;
      bulge_caps(entry.second);
    }
  }

  /// The space between a cover's cap and the body behind it is inside too.
  void bulge_caps(std::uint32_t index) {
    const SealedShell& shell = shells_.at(index);
    const auto is_its = [&](const Cap& cap) { return cap.patch == index && shell.is_hole(cap); };
    std::vector<IndexTriangle> span;
    for (const Cap& cap : caps_) {
      if (is_its(cap)) span.push_back(cap.corners);
    }
    if (span.empty()) return;
    relax_span(vertices_, span, std::copysign(cover_bulge, shell.volume));
    auto relaxed = span.begin();
    for (Cap& cap : caps_) {
      if (is_its(cap)) cap.corners = *relaxed++;
    }
  }

  /// An open end is often buried in another shell, so it also counts as a fault if it is small
  /// beside the whole mesh.
  void judge_shells() {
    double area = 0, hole_area = 0;
    for (const auto& [index, shell] : shells_) {
      if (shell.is_sheet()) continue;
      area += shell.area;
      hole_area += shell.hole_area;
    }
    // A mesh that is pieced together from open shells is less likely to mean a hole as a mouth.
    const double allowed = has_covers_ ? 2 * small_holes : small_holes;
    for (auto& [index, shell] : shells_) {
      shell.encloses =
          !shell.is_sheet() && (shell.is_nearly_closed() || hole_area <= allowed * area);
    }
  }

  /// By their sorted corners, how often the caps are wound that way, less the other.
  std::map<IndexTriangle, int> net_caps() const {
    std::map<IndexTriangle, int> counts;
    for (const Cap& cap : caps_) {
      const auto [corners, winding] = sorted_corners(cap.corners);
      if (shells_.at(cap.patch).encloses) counts[corners] += winding;
    }
    return counts;
  }

  const TriangleMesh& whole_;
  Repeats repeats_;
  TriangleMesh mesh_;  // With the repeats collapsed.
  std::vector<EdgeUse> uses_;
  WoundGroups patches_;
  std::vector<Point> vertices_;  // In a box about the origin whose diagonal is 1.
  std::vector<Cap> caps_;
  std::vector<std::int8_t> patch_signs_;
  std::vector<std::uint32_t> shell_of_patch_;  // Patches and shells are known by a first triangle.
  std::map<std::uint32_t, SealedShell> shells_;
  bool has_covers_ = false;
};

void turn_false_cavities_of_walls(const IndexedMesh& mesh, Seal& seal) {
  const TriangleMesh merged = welded(mesh.published());
  std::vector<std::int8_t> sides = seal.sides;
  for (std::uint32_t t = 0; t < sides.size(); ++t) {
    if (!seal.is_wall(t)) sides[t] = 0;
  }
  turn_false_cavities(merged, edge_uses(merged), sides);
  for (std::uint32_t t = 0; t < sides.size(); ++t) {
    if (seal.is_wall(t)) seal.sides[t] = sides[t];
  }
}

}  // namespace

std::optional<Seal> seal_gaps(IndexedMesh& mesh) {
  const TriangleMesh merged = welded(mesh.published());
  const Closure closure(merged);
  if (closure.is_closed()) return Seal{};
  if (!closure.has_area) return std::nullopt;
  const Sealer sealer(merged);
  if (!sealer.encloses_anything()) return std::nullopt;
  Seal seal = sealer.append_caps(mesh);
  if (sealer.has_opposite_shells()) turn_false_cavities_of_walls(mesh, seal);
  return seal;
}

}  // namespace graze::detail
