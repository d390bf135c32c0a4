#include "robot/check/layout.hpp"

#include <numeric>

#include "robot/check/cover.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"

namespace graze::detail::robot {
namespace {

// Shares of the robot's reach.
constexpr double usual_tolerance = 4e-5;
constexpr double least_tolerance = 1e-7;

/// A ball that holds some others.
BoundingBall ball_around_balls(std::span<const BoundingBall> balls) {
  std::vector<Point> centers;
  for (const BoundingBall& ball : balls) centers.push_back(ball.center);
  BoundingBall all{ball_around(centers).center, 0};
  for (const auto& [center, radius] : balls)
    all.radius = std::max(all.radius, length(center - all.center) + radius);
  return all;
}

/// Derives what the queries would on first use, so that none allocates.
void prepare_models(std::span<const Piece> pieces) {
  bool has_composite = false, carries_composite = false;
  for (const Piece& piece : pieces) {
    if (piece.solid.shape.composite() == nullptr) continue;
    has_composite = true;
    carries_composite = carries_composite || piece.frame != world_frame;
  }
  for (const Piece& piece : pieces) {
    const ModelData* model = piece.solid.shape.model();
    if (model == nullptr) continue;
    model->pieces();
    if (model->options.solid) model->sides();
    if (piece.frame != world_frame ? has_composite : carries_composite) model->outline();
  }
}

}  // namespace

Piece::Piece(const Shape& piece_shape, const Placement& placement, const Envelope* piece_envelope)
    : shape(piece_shape),
      solid(ShapeView(shape), placement),
      hull_placement(placement),
      envelope(piece_envelope) {
  if (solid.shape.convex() != nullptr) {
    hull = *solid.shape.convex();
  } else if (envelope != nullptr && envelope->hulls) {
    hull = Convex(Point{});
    hull->kind = CoreKind::hull;
    hull->hull = &envelope->hulls->hull();
  } else if (const std::optional<Bounds> bounds = local_bounds(solid.shape)) {
    hull = Convex(Box(0, 0, 0));
    hull->half_size = 0.5 * bounds->size();
    hull_placement.translation = placement.to_world(bounds->center());
  }
  if (hull) hull_bounds = hull->core().bounds();
}

Layout::Layout(Setup given) : setup(std::move(given)) {
  read_options();
  list_members();
  list_rules();
  add_parts();
  add_obstacles();
  list_pairs();
  prepare_models(pieces);
}

void Layout::read_options() {
  const Robot& robot = setup.robot;
  RobotCheckerOptions& options = setup.options;
  if (options.posture.empty()) options.posture = robot.configuration();
  check_configuration(options.posture, robot.variables());
  if (options.group.empty()) {
    variable_places.resize(robot.variables().size());
    std::iota(variable_places.begin(), variable_places.end(), 0);
  } else {
    variable_places = robot.group_variables(options.group);
    if (variable_places.empty()) reject(named("group", options.group) + " has no joint that moves");
  }
  for (const std::size_t place : variable_places) variables.push_back(robot.variables()[place]);
  const Placement base = rigid_placement(options.base, "the base's pose");
  chain = Chain(RobotData::of(robot).tree, variable_places, options.posture, base);
  origin = base.translation;
  if (robot.reach() > 0) size = robot.reach();
  scale = FloatScale(size);

  clearance = checked_length(options.clearance, "the clearance");
  self_clearance = checked_length(options.self_clearance.value_or(clearance), "the self-clearance");
  tolerance = checked_length(options.tolerance.value_or(usual_tolerance * size), "the tolerance");
  options.tolerance = tolerance = std::max(tolerance, least_tolerance * size);
}

void Layout::list_members() {
  link_count_ = static_cast<std::uint32_t>(setup.robot.links().size());
  for (std::size_t link = 0; link < link_count_; ++link) members.push_back({link});
  std::vector<Scene::Member> bodies = setup.scene->members();
  const auto attachment_of = [&](const Scene::Member& body) {
    return std::ranges::find(setup.attachments, body.handle, &Attachment::body);
  };
  std::stable_partition(bodies.begin(), bodies.end(), [&](const auto& body) {
    return attachment_of(body) != setup.attachments.end();
  });
  for (const Scene::Member& body : bodies) {
    if (attachment_of(body) != setup.attachments.end())
      attachments_.push_back(&*attachment_of(body));
    body_owners_.resize(std::max<std::size_t>(body_owners_.size(), body.handle.index() + 1));
    body_owners_[body.handle.index()] = static_cast<std::uint32_t>(members.size());
    members.push_back({std::nullopt, body});
  }
  if (attachments_.size() != setup.attachments.size()) reject("the scene lacks an attached body");
  carried_count_ = link_count_ + static_cast<std::uint32_t>(attachments_.size());
}

std::uint32_t Layout::owner_of(const MemberKey& key) const {
  if (const auto* link = std::get_if<std::size_t>(&key)) return static_cast<std::uint32_t>(*link);
  const Scene::Handle body = std::get<Scene::Handle>(key);
  if (!setup.scene->contains(body)) reject("the body is not in the checker's scene");
  return body_owners_[body.index()];
}

std::size_t Layout::link_of(std::uint32_t owner) const {
  return owner < link_count_ ? owner : attachments_[owner - link_count_]->link;
}

SceneBodyOptions Layout::options_of(std::uint32_t owner) const {
  if (owner >= link_count_) return setup.scene->options(members[owner].body.handle);
  return {.group = setup.options.link_group, .mask = setup.options.link_mask};
}

/// Each rule takes the place of those before it.
void Layout::list_rules() {
  const Scene& scene = *setup.scene;
  const auto is_present = [&](const MemberKey& key) {
    return key.index() == 0 || scene.contains(std::get<Scene::Handle>(key));
  };
  const Scene::PairFilter& filter = scene.pair_filter();
  for (std::uint32_t held = link_count_; held < carried_count_; ++held) {
    for (const std::size_t link : attachments_[held - link_count_]->touch_links)
      rules_[{link, held}] = Rule::allowed;
    for (std::uint32_t other = held + 1; other < members.size(); ++other) {
      const Scene::Member &a = members[held].body, &b = members[other].body;
      if (scene.is_ignored(a.handle, b.handle) ||
          (filter && !(b.id < a.id ? filter(b, a) : filter(a, b))))
        rules_[{held, other}] = Rule::allowed;
    }
  }
  std::erase_if(setup.allowed, [&](const auto& entry) {
    return !is_present(entry.first.first) || !is_present(entry.first.second);
  });
  for (const auto& [keys, is_allowed] : setup.allowed) {
    const std::uint32_t a = owner_of(keys.first), b = owner_of(keys.second);
    rules_[std::minmax(a, b)] = is_allowed ? Rule::allowed : Rule::checked;
  }
}

void Layout::add_parts() {
  std::vector<std::uint32_t> owners(carried_count_);
  std::iota(owners.begin(), owners.end(), 0);
  std::ranges::stable_sort(owners, {},
                           [&](std::uint32_t owner) { return chain.links[link_of(owner)].frame; });
  for (const std::uint32_t owner : owners) {
    Mount mount = chain.links[link_of(owner)];
    std::span<const WrappedShape> shapes;
    if (owner < link_count_) {
      shapes = RobotData::of(setup.robot).shapes_of(owner);
    } else {
      shapes = attachments_[owner - link_count_]->shapes;
      mount.placement = chained(mount.placement, attachments_[owner - link_count_]->grasp);
    }
    std::vector<const WrappedShape*> spheres;
    for (const WrappedShape& shape : shapes) {
      if (shape.shape.type() == ShapeType::sphere) {
        spheres.push_back(&shape);
      } else {
        add_part(std::array{&shape}, owner, mount);
      }
    }
    for (std::size_t first = 0; first < spheres.size(); first += lane_count) {
      const std::size_t count = std::min<std::size_t>(lane_count, spheres.size() - first);
      add_part(std::span(spheres).subspan(first, count), owner, mount);
    }
  }
}

void Layout::add_part(std::span<const WrappedShape* const> shapes, std::uint32_t owner,
                      const Mount& mount) {
  const SceneBodyOptions options = options_of(owner);
  Part& part = parts.emplace_back();
  part.frame = mount.frame;
  part.owner = owner;
  part.group = options.group;
  part.mask = options.mask;
  part.first_piece = static_cast<std::uint32_t>(pieces.size());
  part.piece_count = static_cast<std::uint32_t>(shapes.size());

  std::vector<BoundingBall> wholes, outer, inner;
  for (const WrappedShape* shape : shapes) {
    const Placement placement = chained(mount.placement, shape->placement);
    const Envelope& envelope = *shape->envelope;
    Piece& piece = pieces.emplace_back(shape->shape, placement, &envelope);
    piece.frame = mount.frame;
    piece.owner = owner;
    piece.part = static_cast<std::uint32_t>(parts.size() - 1);
    piece.padding = options.padding;
    const auto padded = [&](const BoundingBall& ball) {
      return BoundingBall{placement.to_world(ball.center), ball.radius + options.padding};
    };
    wholes.push_back(padded(envelope.ball));
    std::ranges::transform(envelope.outer, std::back_inserter(outer), padded);
    std::ranges::transform(envelope.inner, std::back_inserter(inner), padded);
    const auto& [frame, box, rounding] = envelope.bounds;
    part.box = scale.box({chained(placement, frame), box, rounding + options.padding}, 1);
  }
  part.outer = scale.balls(outer, 1);
  part.inner = scale.balls(inner, -1);
  BoundingBall ball = wholes.size() == 1 ? wholes[0] : ball_around_balls(wholes);
  part.center = ball.center;
  // With room for the rounding of doubles, as its frame places it.
  part.radius = scale.at_least(ball.radius + 0x1p-44 * norm1(ball.center));
  fit_slabs(part);
  for (std::uint32_t frame = part.frame; frame > base_frame; frame = chain.freedoms[frame].parent) {
    const double lever = sweep(ball, chain.freedoms[frame]);
    ball.center = chain.freedoms[frame].origin.to_world(ball.center);
    part.levers.push_back({frame, lever, ball});
  }
}

void Layout::add_obstacles() {
  const Scene& scene = *setup.scene;
  const auto add = [&](std::uint32_t owner, const Point& shift, double padding, bool has_rules,
                       std::uint32_t eased_for) {
    const Scene::Handle body = members[owner].body.handle;
    const SceneBodyOptions options = scene.options(body);
    const Placement whole = shifted(checked_placement(scene.pose(body), "a body's pose"), shift);
    for_each_simple_shape(scene.shape(body), whole, [&](const Shape& shape, const Placement& at) {
      const auto index = static_cast<std::uint32_t>(pieces.size());
      Piece& piece = pieces.emplace_back(shape, at, nullptr);
      piece.owner = owner;
      piece.padding = padding;
      obstacles.add({{}, {}, index, owner, options.group, options.mask, has_rules, eased_for},
                    ObstacleBounds(piece.solid), origin, clearance + padding, scale);
    });
  };

  for (std::uint32_t held = link_count_; held < carried_count_; ++held) {
    const SceneBodyOptions options = options_of(held);
    for (const Rest& rest : attachments_[held - link_count_]->rests) {
      if (!scene.contains(rest.support) || owner_of(rest.support) < carried_count_) continue;
      const std::uint32_t support = owner_of(rest.support);
      const auto rule = rules_.find({held, support});
      const SceneBodyOptions other = options_of(support);
      if (rule != rules_.end()
              ? rule->second == Rule::allowed
              : (options.group & other.mask) == 0 || (other.group & options.mask) == 0)
        continue;
      rules_[{held, support}] = Rule::rests;
      const double gap = std::min(rest.gap, clearance + options.padding + other.padding);
      add(support, rest.shift, gap - clearance - options.padding, false, held);
    }
  }
  std::vector<bool> has_rules(members.size());
  for (const auto& [owners, rule] : rules_) has_rules[owners.second] = true;
  for (std::uint32_t owner = carried_count_; owner < members.size(); ++owner)
    add(owner, {}, options_of(owner).padding, has_rules[owner], no_index);
  obstacles.build(scale);
}

void Layout::fit_slabs(Part& part) const {
  const std::span own = std::span(pieces).subspan(part.first_piece, part.piece_count);
  const auto height = [&](const Point& normal) {
    double most = -infinity;
    for (const Piece& piece : own)
      most = std::max(most, dot(normal, support(*piece.hull, piece.hull_placement, normal)));
    return most + own[0].padding;
  };
  part.slabs = scale.slabs(height, {part.center, part.radius / scale.factor},
                           chained(own[0].solid.placement, own[0].envelope->bounds.frame));
}

bool Layout::is_self_pair(std::uint32_t a, std::uint32_t b) const {
  const RobotData& robot = RobotData::of(setup.robot);
  if (robot.tree.heads[link_of(a)] == robot.tree.heads[link_of(b)]) return false;
  if (const auto rule = rules_.find(std::minmax(a, b)); rule != rules_.end())
    return rule->second == Rule::checked;
  if (std::max(a, b) < link_count_) return !robot.is_disabled(a, b);
  const SceneBodyOptions first = options_of(a), second = options_of(b);
  return (first.group & second.mask) != 0 && (second.group & first.mask) != 0;
}

void Layout::list_pairs() {
  const bool is_whole = setup.options.group.empty();
  for (std::uint32_t a = 0; a < parts.size(); ++a) {
    const bool moves = parts[a].frame != base_frame;
    if (!moves && !is_whole) continue;
    if (!obstacles.obstacles.empty()) (moves ? moving : standing).among_obstacles.push_back(a);
    for (std::uint32_t b = 0; b < a; ++b) {
      if (!is_self_pair(parts[a].owner, parts[b].owner)) continue;
      std::vector<SelfRow>& rows = (parts[a].frame == parts[b].frame ? standing : moving).rows;
      if (rows.empty() || rows.back().part != a || rows.back().pack != b / lane_count)
        rows.push_back({a, b / lane_count, 0});
      rows.back().lanes |= 1U << b % lane_count;
    }
  }
}

}  // namespace graze::detail::robot
