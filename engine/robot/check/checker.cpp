#include <atomic>

#include "graze/robot_checker.hpp"
#include "query/batch.hpp"
#include "robot/check/attach.hpp"
#include "robot/check/edge.hpp"
#include "robot/check/still.hpp"
#include "robot/model/faults.hpp"

namespace graze {
namespace detail {

struct CheckerData {
  explicit CheckerData(std::shared_ptr<const robot::Layout> shared)
      : layout(std::move(shared)), space(*layout) {}

  /// Runs `query(workspace)`. If another thread has this checker's, it makes one of its own.
  template <class Query>
  auto with_space(const Query& query) {
    const KeptSubnormals kept;
    if (is_busy.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      robot::Workspace spare(*layout);
      return query(spare);
    }
    const auto release = [](std::atomic<bool>* flag) {
      flag->store(false, std::memory_order_release);
    };
    const std::unique_ptr<std::atomic<bool>, decltype(release)> hold(&is_busy, release);
    return query(space);
  }

  /// Runs `query(workspace, frames)` at a configuration.
  template <class Query>
  auto at(std::span<const double> configuration, const Query& query) {
    robot::check_configuration(configuration, layout->variables);
    return with_space(
        [&](robot::Workspace& own) { return query(own, own.place(layout->chain, configuration)); });
  }

  std::shared_ptr<const robot::Layout> layout;
  robot::Workspace space;
  std::atomic<bool> is_busy = false;
};

namespace robot {
namespace {

std::unique_ptr<CheckerData> laid_out(Setup setup) {
  const KeptSubnormals kept;
  const auto layout = std::make_shared<Layout>(std::move(setup));
  layout->standing_block = find_standing_block(*layout);
  return std::make_unique<CheckerData>(layout);
}

std::optional<EdgeBlock> published_block(const Layout& layout,
                                         const std::optional<BlockedPair>& block) {
  if (!block) return std::nullopt;
  const auto [a, b] = block->pair;
  return EdgeBlock{layout.pair_of(layout.pieces[a].owner, layout.pieces[b].owner), block->time};
}

/// Configurations that lie end to end, all of which have been checked.
class ConfigurationRows {
 public:
  ConfigurationRows(const Layout& layout, std::span<const double> values, std::size_t count)
      : values_(values), width_(layout.variables.size()) {
    if (width_ == 0 ? !values.empty()
                    : values.size() % width_ != 0 || values.size() / width_ != count) {
      reject("there are " + std::to_string(values.size()) + " numbers for " +
             std::to_string(count) + " configurations of " + std::to_string(width_));
    }
    for (std::size_t i = 0; i < count; ++i) {
      try {
        check_configuration((*this)[i], layout.variables);
      } catch (const Error& error) {
        reject(element_name("configurations", i) + ": " + error.what());
      }
    }
  }

  std::span<const double> operator[](std::size_t i) const {
    return values_.subspan(i * width_, width_);
  }

 private:
  std::span<const double> values_;
  std::size_t width_;
};

/// Calls `query(workspace, i)` for each i below `count`, on TBB's threads. `grain` of them are
/// worth a workspace.
template <class Query>
void share_queries(const Layout& layout, std::size_t count, std::size_t grain, const Query& query) {
  share_out(count, grain, [&](std::size_t begin, std::size_t end) {
    const KeptSubnormals kept;
    Workspace space(layout);
    for (std::size_t i = begin; i < end; ++i) query(space, i);
  });
}

MemberKey key_of(const Layout& layout, const LinkOrBody& member) {
  if (const auto* name = std::get_if<std::string>(&member))
    return layout.setup.robot.link_index(*name);
  layout.owner_of(std::get<Scene::Handle>(member));
  return std::get<Scene::Handle>(member);
}

}  // namespace
}  // namespace robot
}  // namespace detail

using detail::robot::key_of;
using detail::robot::laid_out;
using detail::robot::published_block;
using detail::robot::share_queries;

RobotChecker::RobotChecker(const Robot& robot, const Scene& scene,
                           const RobotCheckerOptions& options)
    : data_(laid_out({robot, std::make_shared<Scene>(scene), options})) {}

RobotChecker::RobotChecker(const RobotChecker& other)
    : data_(std::make_unique<detail::CheckerData>(other.data_->layout)) {}

RobotChecker& RobotChecker::operator=(const RobotChecker& other) {
  if (this != &other) data_ = std::make_unique<detail::CheckerData>(other.data_->layout);
  return *this;
}

RobotChecker::~RobotChecker() = default;

const Robot& RobotChecker::robot() const { return data_->layout->setup.robot; }
const Scene& RobotChecker::scene() const { return *data_->layout->setup.scene; }
const RobotCheckerOptions& RobotChecker::options() const { return data_->layout->setup.options; }

const std::vector<RobotVariable>& RobotChecker::variables() const {
  return data_->layout->variables;
}

Configuration RobotChecker::whole_configuration(ConfigurationRef configuration) const {
  detail::robot::check_configuration(configuration, variables());
  Configuration whole = options().posture;
  for (std::size_t i = 0; i < configuration.size(); ++i)
    whole[data_->layout->variable_places[i]] = configuration[i];
  return whole;
}

Configuration RobotChecker::group_configuration(ConfigurationRef whole) const {
  detail::robot::check_configuration(whole, robot().variables());
  Configuration own;
  for (const std::size_t place : data_->layout->variable_places) own.push_back(whole[place]);
  return own;
}

bool RobotChecker::is_free(ConfigurationRef configuration) const {
  return data_->at(configuration, [&](auto& space, const auto* frames) {
    return are_frames_free(*data_->layout, space, frames);
  });
}

std::vector<RobotPair> RobotChecker::colliding_pairs(ConfigurationRef configuration) const {
  return data_->at(configuration, [&](auto& space, const auto* frames) {
    return blocked_pairs(*data_->layout, space, frames);
  });
}

std::vector<RobotDistance> RobotChecker::distances(ConfigurationRef configuration, double limit,
                                                   const DepthOptions& depth) const {
  if (!(limit >= 0)) detail::robot::checked_length(limit, "the limit");
  return data_->at(configuration, [&](auto& space, const auto* frames) {
    return near_pairs(*data_->layout, space, frames, limit, depth);
  });
}

std::vector<bool> RobotChecker::is_free_batch(std::span<const double> configurations,
                                              std::size_t count) const {
  const detail::robot::Layout& layout = *data_->layout;
  const detail::robot::ConfigurationRows rows(layout, configurations, count);
  std::vector<char> answers(count);
  share_queries(layout, count, 128, [&](auto& space, std::size_t i) {
    answers[i] = are_frames_free(layout, space, space.place(layout.chain, rows[i]));
  });
  return {answers.begin(), answers.end()};
}

bool RobotChecker::is_free(ConfigurationRef from, ConfigurationRef to) const {
  detail::robot::check_configuration(from, variables());
  detail::robot::check_configuration(to, variables());
  return data_->with_space(
      [&](auto& space) { return is_edge_free(*data_->layout, space, from, to); });
}

std::optional<EdgeBlock> RobotChecker::first_block(ConfigurationRef from,
                                                   ConfigurationRef to) const {
  detail::robot::check_configuration(from, variables());
  detail::robot::check_configuration(to, variables());
  return data_->with_space([&](auto& space) {
    return published_block(*data_->layout, first_blocked_pair(*data_->layout, space, from, to));
  });
}

std::vector<std::optional<EdgeBlock>> RobotChecker::path_blocks(
    std::span<const double> configurations, std::size_t count) const {
  const detail::robot::Layout& layout = *data_->layout;
  const detail::robot::ConfigurationRows rows(layout, configurations, count);
  std::vector<std::optional<EdgeBlock>> blocks(std::max<std::size_t>(count, 1) - 1);
  share_queries(layout, blocks.size(), 8, [&](auto& space, std::size_t i) {
    blocks[i] = published_block(layout, first_blocked_pair(layout, space, rows[i], rows[i + 1]));
  });
  return blocks;
}

std::vector<bool> RobotChecker::covers(ConfigurationRef configuration, std::span<const Vec3> points,
                                       double margin) const {
  detail::robot::checked_length(margin, "the margin");
  return data_->at(configuration, [&](auto&, const auto* frames) {
    return covered_points(*data_->layout, frames, points, margin);
  });
}

std::vector<Vec3> RobotChecker::without_robot(ConfigurationRef configuration,
                                              std::span<const Vec3> points, double margin) const {
  const std::vector<bool> is_covered = covers(configuration, points, margin);
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_covered[i]) kept.push_back(points[i]);
  }
  return kept;
}

void RobotChecker::set_scene(const Scene& scene) {
  detail::robot::Setup setup = data_->layout->setup;
  for (detail::robot::Attachment& held : setup.attachments) {
    if (scene.contains(held.body) &&
        scene.shape(held.body).identity() != setup.scene->shape(held.body).identity())
      held.shapes = detail::robot::carried_shapes(scene.shape(held.body));
  }
  setup.scene = std::make_shared<Scene>(scene);
  data_ = laid_out(std::move(setup));
}

void RobotChecker::set_options(const RobotCheckerOptions& options) {
  detail::robot::Setup setup = data_->layout->setup;
  setup.options = options;
  data_ = laid_out(std::move(setup));
}

void RobotChecker::allow(const LinkOrBody& a, const LinkOrBody& b, bool is_allowed) {
  const auto first = key_of(*data_->layout, a), second = key_of(*data_->layout, b);
  if (first == second) detail::robot::reject("a link or a body is no pair with itself");
  detail::robot::Setup setup = data_->layout->setup;
  setup.allowed[std::minmax(first, second)] = is_allowed;
  data_ = laid_out(std::move(setup));
}

void RobotChecker::attach(Scene::Handle body, const std::string& link,
                          ConfigurationRef configuration, const AttachOptions& options) {
  detail::robot::Setup setup = data_->layout->setup;
  std::erase_if(setup.attachments, [&](const auto& held) { return held.body == body; });
  setup.attachments.push_back(data_->at(configuration, [&](auto&, const auto* frames) {
    return attachment_of(*data_->layout, frames, body, robot().link_index(link), options);
  }));
  data_ = laid_out(std::move(setup));
}

void RobotChecker::detach(Scene::Handle body, ConfigurationRef configuration) {
  detail::robot::Setup setup = data_->layout->setup;
  if (std::erase_if(setup.attachments, [&](const auto& held) { return held.body == body; }) == 0)
    detail::robot::reject("the body is not attached");
  const auto edited = std::make_shared<Scene>(scene());
  edited->move(body, pose(body, configuration));
  setup.scene = edited;
  data_ = laid_out(std::move(setup));
}

std::vector<Scene::Member> RobotChecker::attached() const {
  const detail::robot::Layout& layout = *data_->layout;
  std::vector<Scene::Member> bodies(layout.setup.attachments.size());
  for (std::size_t i = 0; i < bodies.size(); ++i)
    bodies[i] = layout.members[robot().links().size() + i].body;
  return bodies;
}

StoredPose RobotChecker::pose(Scene::Handle body, ConfigurationRef configuration) const {
  return data_->at(configuration, [&](auto&, const auto* frames) {
    return detail::robot::pose_of(body_placement(*data_->layout, frames, body));
  });
}

}  // namespace graze
