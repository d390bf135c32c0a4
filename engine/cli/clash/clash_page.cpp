#include "clash/clash_page.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "clash/clash_report.hpp"
#include "common/crossing.hpp"
#include "common/display_mesh.hpp"
#include "common/output.hpp"
#include "common/page.hpp"

namespace graze::cli {
namespace {

/// The curves between the parts, as they are drawn. All the curves of a page share one allowance,
/// so the worst pairs should ask first.
class PartCurves {
 public:
  explicit PartCurves(const ClashCheck& check) : check_(check), models_(check.parts.size()) {}

  /// Adds `curve` to a pair's entry if the surfaces meet, or `is_curve_left_out` if that curve
  /// exceeds the allowance.
  void add(const ListedPair& pair, Json& entry) {
    // The curve of a duplicate would be every edge of the part.
    if (pair.clash.verdict == Verdict::duplicate || pair.clash.distance > 0) return;
    const Crossing crossing{model(pair.a), check_.parts[pair.a].pose, model(pair.b),
                            check_.parts[pair.b].pose};
    std::vector<TrianglePair> triangles =
        intersecting_triangles(crossing.a, crossing.pose_a, crossing.b, crossing.pose_b);
    // Flush faces would show all their inner edges, and the faces around them draw their rim.
    const auto is_flush = [&](const TrianglePair& each) { return crossing.is_flush(each); };
    if (!std::ranges::all_of(triangles, is_flush)) std::erase_if(triangles, is_flush);
    if (triangles.size() > triangle_pairs_left_) {
      entry["is_curve_left_out"] = true;
    } else if (!triangles.empty()) {
      triangle_pairs_left_ -= triangles.size();
      entry["curve"] = crossing.curve_json(triangles, crossing.region(triangles));
    }
  }

 private:
  const Model& model(std::size_t index) {
    const AssemblyPart& part = check_.parts[index];
    if (const auto* own = part.shape.get_if<Model>()) return *own;
    std::optional<Model>& drawn = models_[index];
    if (!drawn) drawn.emplace(display_mesh(part.shape, part.pose, check_.bounds));
    return *drawn;
  }

  const ClashCheck& check_;
  std::vector<std::optional<Model>> models_;  // For the parts that are not meshes.
  // A pair of crossing triangles takes 32 bytes of the page.
  std::size_t triangle_pairs_left_ = 250'000;
};

}  // namespace

std::string clash_page(const ClashCheck& check) {
  Json meshes = Json::array(), parts = Json::array(), pairs = Json::array();
  std::map<const Model*, std::size_t> shared_meshes;
  for (const AssemblyPart& part : check.parts) {
    std::size_t mesh = meshes.size();
    if (const auto* model = part.shape.get_if<Model>()) {
      mesh = shared_meshes.emplace(model, mesh).first->second;
    }
    if (mesh == meshes.size()) {
      meshes.push_back(mesh_json(display_mesh(part.shape, part.pose, check.bounds)));
    }
    parts.push_back({{"name", printable(part.name)},
                     {"file", printable(part.file)},
                     {"is_open", part.is_surface()},
                     {"is_half_space", part.shape.type() == ShapeType::half_space},
                     {"mesh", mesh},
                     {"pose", matrix_json(part.pose)}});
  }
  PartCurves curves(check);
  for (const ListedPair& pair : check.pairs) {
    Json entry{{"a", pair.a},
               {"b", pair.b},
               {"verdict", name_of(pair.clash.verdict)},
               {"label", verdict_text(pair)},
               {"is_new_clash", pair.is_new_clash()},
               {"interference", interference_text(pair)},
               {"distance", distance_text(pair)},
               {"point", json_of(pair.clash.point)},
               {"place", place_text(check, pair)}};
    curves.add(pair, entry);
    pairs.push_back(std::move(entry));
  }
  return render_page("clash", {{"summary", clash_summary(check)},
                               {"settings", clash_settings(check)},
                               {"meshes", std::move(meshes)},
                               {"parts", std::move(parts)},
                               {"pairs", std::move(pairs)}});
}

}  // namespace graze::cli
