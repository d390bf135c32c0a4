// Which pairs of a robot's links need no check.

#include "base/parallel.hpp"
#include "graze/robot_checker.hpp"
#include "query/separation.hpp"
#include "robot/check/narrow.hpp"
#include "robot/check/still.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"
#include "robot/model/samples.hpp"

namespace graze {
namespace detail::robot {
namespace {

// A share of the robot's reach. A search that gets this near may have missed a touch by little.
constexpr double near_miss = 0.01;
constexpr std::size_t descent_starts = 6;
constexpr std::size_t candidates_for_a_start = 64;
constexpr int descent_steps = 40;

/// Two links, in a layout of their robot.
class LinkPairSearch {
 public:
  LinkPairSearch(const Layout& layout, const Samples& samples, std::size_t a, std::size_t b)
      : layout_(layout), samples_(samples), space_(layout) {
    for (std::uint32_t i = 0; i < layout.pieces.size(); ++i) {
      for (std::uint32_t j = 0; layout.pieces[i].owner == a && j < layout.pieces.size(); ++j) {
        if (layout.pieces[j].owner == b) pairs_.push_back({std::max(i, j), std::min(i, j)});
      }
    }
  }

  bool always_touch() {
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Placement* frames = space_.place(layout_.chain, samples_[i]);
      if (std::ranges::none_of(pairs_, [&](PiecePair p) { return is_blocked(layout_, p, frames); }))
        return false;
    }
    return true;
  }

  /// Descends from the samples at which the links are nearest, each the best of a few.
  bool can_come_near() {
    for (std::size_t start = 0; start < descent_starts; ++start) {
      std::pair<double, std::size_t> best{infinity, 0};
      for (std::size_t k = 0; k < candidates_for_a_start; ++k) {
        const std::size_t i = (start * candidates_for_a_start + k) % samples_.size();
        best = std::min(best, {ball_gap(space_.place(layout_.chain, samples_[i])), i});
      }
      if (descend({samples_[best.second].begin(), samples_[best.second].end()})) return true;
    }
    return false;
  }

 private:
  double goal() const { return layout_.self_clearance + near_miss * layout_.size; }

  double ball_gap(const Placement* frames) const {
    const auto center = [&](const Piece& piece) {
      return frames[piece.frame].to_world(
          piece.solid.placement.to_world(piece.envelope->ball.center));
    };
    double least = infinity;
    for (const auto [i, j] : pairs_) {
      const Piece &a = layout_.pieces[i], &b = layout_.pieces[j];
      least = std::min(
          least, length(center(a) - center(b)) - a.envelope->ball.radius - b.envelope->ball.radius);
    }
    return least;
  }

  /// The links' distance if it is below `limit`, and then its gradient.
  double distance_at(std::span<const double> configuration, double limit, Configuration& gradient) {
    const Placement* frames = space_.place(layout_.chain, configuration);
    for (const auto [i, j] : pairs_) {
      const Piece &a = layout_.pieces[i], &b = layout_.pieces[j];
      Point normal{};
      const Placement at = relative_frame(a, b, frames);
      if (!hulls_apart(a, at, nullptr, b, goal(), normal) && pieces_within(a, at, b, goal()))
        return 0;
      const std::optional<Nearest> near = measure(a, b, frames, limit);
      if (!near || near->separation.distance >= limit) continue;
      limit = near->separation.distance;
      std::ranges::fill(gradient, 0);
      add_gradient(layout_.chain, frames, a, b, near->separation, gradient);
    }
    return limit;
  }

  /// Steps are taken in shares of each variable's range, and stop at its limits.
  bool descend(Configuration at) {
    Configuration gradient(at.size()), way(at.size()), next(at.size());
    double distance = distance_at(at, infinity, gradient), stride = 0.2;
    for (int step = 0; step < descent_steps && distance > 0 && stride > 1e-3; ++step) {
      double steepest = 0;
      for (std::size_t i = 0; i < at.size(); ++i) {
        const RobotVariable& range = samples_.ranges[i];
        const bool is_stopped = at[i] == (gradient[i] > 0 ? range.lower : range.upper);
        way[i] = is_stopped ? 0 : -gradient[i] * (range.upper - range.lower);
        steepest = std::max(steepest, std::abs(way[i]));
      }
      if (steepest <= 1e-9 * layout_.size) break;
      for (std::size_t i = 0; i < at.size(); ++i) {
        const RobotVariable& range = samples_.ranges[i];
        const double change = stride * (range.upper - range.lower) * (way[i] / steepest);
        next[i] = std::clamp(at[i] + change, range.lower, range.upper);
      }
      const double found = distance_at(next, distance, gradient);
      stride *= found < distance ? 1.2 : 0.4;
      if (found < distance) at = next;
      distance = found;
    }
    return distance == 0;
  }

  const Layout& layout_;
  const Samples& samples_;
  Workspace space_;
  std::vector<PiecePair> pairs_;
};

/// Whether each pair of links touches in some sample. Those that do are left out of later rounds,
/// since most of the time would go to pairs that touch nearly always.
std::vector<bool> touching_links(Setup setup, const Samples& samples) {
  const std::size_t count = setup.robot.links().size();
  std::vector<bool> touch(count * count);
  for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
    end = std::min(samples.size(), 2 * first + 16);
    const Layout layout(setup);
    std::vector<std::vector<RobotPair>> found(end - first);
    share_out(found.size(), 64, [&](std::size_t begin, std::size_t stop) {
      Workspace space(layout);
      for (std::size_t i = begin; i < stop; ++i)
        found[i] = blocked_pairs(layout, space, space.place(layout.chain, samples[first + i]));
    });
    for (const std::vector<RobotPair>& pairs : found) {
      for (const auto& [a, b] : pairs) {
        touch[*a.link * count + *b.link] = true;
        setup.allowed[{*a.link, *b.link}] = true;
      }
    }
  }
  return touch;
}

}  // namespace
}  // namespace detail::robot

std::vector<DisabledPair> find_disabled_pairs(const Robot& robot,
                                              const PairSearchOptions& options) {
  using namespace detail::robot;
  if (options.samples == 0 || options.samples > 10'000'000)
    reject("the number of samples must be from 1 to 10,000,000");
  RobotDescription description = robot.description();
  description.disabled_pairs.reset();
  const Setup setup{
      Robot(std::move(description)), std::make_shared<Scene>(), {.clearance = options.clearance}};
  const Layout layout(setup);
  const Samples samples(robot, options.samples, options.seed);
  const std::vector<bool> touch = touching_links(setup, samples);

  const std::vector<RobotLink>& links = robot.links();
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t a = 0; a < links.size(); ++a) {
    for (std::size_t b = a + 1; b < links.size(); ++b) {
      if (!links[a].shapes.empty() && !links[b].shapes.empty()) pairs.emplace_back(a, b);
    }
  }
  std::vector<DisabledPair> found(pairs.size());
  detail::for_each_index(pairs.size(), 1, [&](std::size_t i) {
    const detail::KeptSubnormals kept;
    const auto [a, b] = pairs[i];
    found[i] = {links[a].name, links[b].name};
    if (!setup.robot.is_pair(a, b)) {
      found[i].reason = "Adjacent";
    } else if (LinkPairSearch search(layout, samples, a, b); touch[a * links.size() + b]) {
      if (search.always_touch()) found[i].reason = "Always";
    } else if (!search.can_come_near()) {
      found[i].reason = "Never";
    }
  });
  std::erase_if(found, [](const DisabledPair& pair) { return pair.reason.empty(); });
  return found;
}

}  // namespace graze
