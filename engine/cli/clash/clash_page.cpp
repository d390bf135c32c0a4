#include "clash/clash_page.hpp"

#include <map>

#include "clash/clash_report.hpp"
#include "common/display_mesh.hpp"
#include "common/output.hpp"
#include "common/page.hpp"

namespace graze::cli {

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
    parts.push_back(
        {{"name", printable(part.name)}, {"mesh", mesh}, {"pose", matrix_json(part.pose)}});
  }
  for (const ListedPair& pair : check.pairs) {
    pairs.push_back({{"a", pair.a},
                     {"b", pair.b},
                     {"verdict", name_of(pair.clash.verdict)},
                     {"distance", distance_text(pair)},
                     {"point", json_of(pair.clash.point)},
                     {"place", place_text(check, pair)}});
  }
  return render_page("clash", {{"summary", clash_summary(check)},
                               {"settings", clash_settings(check)},
                               {"surfaces", surfaces_note(check)},
                               {"meshes", std::move(meshes)},
                               {"parts", std::move(parts)},
                               {"pairs", std::move(pairs)}});
}

}  // namespace graze::cli
