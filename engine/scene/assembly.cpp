#include "graze/assembly.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "base/parallel.hpp"
#include "base/public_types.hpp"
#include "query/clash/lengths.hpp"
#include "shape/insides.hpp"

namespace graze {
namespace detail {
namespace {

struct PreparedPart {
  Shape shape;
  double text_rounding = 0;
};

/// Parts that share a shape are prepared once.
std::vector<PreparedPart> prepared_parts(std::span<const ClashPart> parts) {
  std::map<const void*, std::size_t> places;
  std::vector<PreparedPart> distinct;
  for (const ClashPart& part : parts) {
    if (places.emplace(part.shape.identity(), distinct.size()).second)
      distinct.push_back({part.shape});
  }
  for_each_index(distinct.size(), 1, [&](std::size_t i) {
    distinct[i] = {with_insides(distinct[i].shape), clash::text_rounding(distinct[i].shape)};
  });
  std::vector<PreparedPart> prepared;
  prepared.reserve(parts.size());
  for (const ClashPart& part : parts) prepared.push_back(distinct[places[part.shape.identity()]]);
  return prepared;
}

std::vector<Scene::Pair> pairs_within(std::span<const ClashPart> parts, double reach) {
  Scene scene;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const ClashPart& part = parts[i];
    scene.add(part.shape, part.pose,
              {.id = i, .padding = reach / 2, .group = part.group, .mask = part.mask});
  }
  return scene.overlapping_pairs();
}

bool is_worse(const ClashReport::Pair& first, const ClashReport::Pair& second) {
  const auto rank = [](const ClashReport::Pair& pair) {
    const Clash& clash = pair.clash;
    return std::tuple(clash.verdict == Verdict::touching, -clash.interference, clash.verdict,
                      clash.distance, pair.a, pair.b);
  };
  return rank(first) < rank(second);
}

}  // namespace
}  // namespace detail

ClashReport check_assembly(std::span<const ClashPart> parts, const AssemblyOptions& options) {
  using detail::clash::checked_length;
  const double clearance = checked_length(options.clearance, "the clearance");
  const std::vector<detail::PreparedPart> prepared = detail::prepared_parts(parts);
  ClashReport report;
  DefaultTolerance of_floats;
  double coarsest_text = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    detail::checked_placement(Pose(parts[i].pose), "the pose of part " + std::to_string(i));
    of_floats.add(parts[i].shape, parts[i].pose);
    coarsest_text = std::max(coarsest_text, prepared[i].text_rounding);
    const auto* model = prepared[i].shape.get_if<Model>();
    if (model != nullptr && !model->options().solid) report.surfaces.push_back(i);
  }
  report.bounds = of_floats.bounds();
  report.tolerance = checked_length(
      options.tolerance.value_or(of_floats.value() + 2 * coarsest_text), "the tolerance");

  const auto near = detail::pairs_within(parts, std::max(report.tolerance, clearance));
  if (options.on_start) options.on_start(near.size());
  std::vector<std::optional<Clash>> clashes(near.size());
  detail::for_each_index(near.size(), 1, [&](std::size_t i) {
    const std::size_t a = near[i].a.id, b = near[i].b.id;
    const double rounding = prepared[a].text_rounding + prepared[b].text_rounding;
    clashes[i] = check_clash(prepared[a].shape, parts[a].pose, prepared[b].shape, parts[b].pose,
                             {report.tolerance, clearance, rounding});
    if (options.on_pair) options.on_pair();
  });

  for (std::size_t i = 0; i < near.size(); ++i) {
    if (!clashes[i]) continue;
    ClashReport::Pair pair{near[i].a.id, near[i].b.id, *clashes[i]};
    if (pair.clash.verdict == Verdict::contained && !pair.clash.a_is_inner) {
      std::swap(pair.a, pair.b);
      pair.clash.a_is_inner = true;
    }
    report.pairs.push_back(pair);
  }
  std::sort(report.pairs.begin(), report.pairs.end(), detail::is_worse);
  return report;
}

bool ClashAllowance::covers(const Clash& clash, double tolerance) const {
  constexpr double slack = 0.01;  // Several times what the search for the deepest point may miss.
  if (clash.verdict == Verdict::touching) return true;
  if (clash.verdict < verdict) return false;
  if (clash.verdict == Verdict::too_close) return clash.distance >= (1 - slack) * gap - tolerance;
  return clash.interference <= (1 + slack) * interference + tolerance;
}

}  // namespace graze
