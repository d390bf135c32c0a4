#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "decoder.hpp"
#include "graze/collision.hpp"
#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "graze/motion.hpp"
#include "targets.hpp"

namespace graze::fuzz {
namespace {

bool is_unit(const Vec3& normal) { return std::abs(normal.norm() - 1) < 1e-9; }

bool meet(const PlacedShape& a, const PlacedShape& b) {
  return intersects(a.shape, a.pose, b.shape, b.pose);
}

Separation gap_of(const PlacedShape& a, const PlacedShape& b) {
  return distance(a.shape, a.pose, b.shape, b.pose);
}

std::vector<Model> single_triangles(const Model& model) {
  std::vector<Model> singles;
  for (std::size_t i = 0; i < model.triangle_count(); ++i) {
    const auto [p, q, r] = model.triangle(i);
    singles.emplace_back(TriangleMesh{{p, q, r}, {{0, 1, 2}}});
  }
  return singles;
}

class PairCheck {
 public:
  explicit PairCheck(const ShapePair& pair)
      : a_(pair.a),
        b_(pair.b),
        size_(std::max(a_.size, b_.size)),
        rounding_(64 * std::numeric_limits<double>::epsilon() * std::max(a_.reach, b_.reach)),
        accuracy_(2e-9 * size_ + rounding_),
        meet_(meet(a_, b_)),
        gap_(gap_of(a_, b_)) {}

  void check_distance() const {
    require(meet_ == meet(b_, a_), "swapping keeps intersects");
    require(meet_ == (gap_.distance == 0), "the distance is 0 just where the shapes meet");
    require(gap_.distance >= 0 && is_consistent(gap_), "point_b - point_a = distance * normal");
    require(std::abs(gap_of(b_, a_).distance - gap_.distance) <= accuracy_,
            "swapping keeps the distance");
  }

  void check_scaled(const ShapePair& scaled, double scale) const {
    require(meet(scaled.a, scaled.b) == meet_, "scaling keeps intersects");
    require(std::abs(gap_of(scaled.a, scaled.b).distance / scale - gap_.distance) <= accuracy_,
            "scaling scales the distance");
  }

  void check_triangles() const {
    const Model* a = a_.shape.get_if<Model>();
    const Model* b = b_.shape.get_if<Model>();
    if (a == nullptr || b == nullptr) return;
    const std::vector<Model> singles_a = single_triangles(*a), singles_b = single_triangles(*b);
    std::vector<TrianglePair> expected;
    double least = std::numeric_limits<double>::infinity();
    for (std::uint32_t i = 0; i < singles_a.size(); ++i) {
      for (std::uint32_t j = 0; j < singles_b.size(); ++j) {
        if (intersects(singles_a[i], a_.pose, singles_b[j], b_.pose)) expected.push_back({i, j});
        if (meet_) continue;
        least = std::min(least, distance(singles_a[i], a_.pose, singles_b[j], b_.pose).distance);
      }
    }
    require(intersecting_triangles(*a, a_.pose, *b, b_.pose) == expected,
            "the pairs are those of single triangles");
    const bool has_inside = a->options().solid || b->options().solid;
    require(expected.empty() ? !meet_ || has_inside : meet_, "intersects agrees with the pairs");
    require(meet_ || std::abs(least - gap_.distance) <= accuracy_,
            "the distance is the least of single triangles");
  }

  void check_depth() const {
    const Separation found = signed_distance(a_.shape, a_.pose, b_.shape, b_.pose, {.starts = 8});
    if (is_endless(-found.distance)) return;
    require(meet_ == (found.distance <= 0), "the signed distance is above 0 just where apart");
    require(is_consistent(found), "point_b - point_a = signed distance * normal");
    if (!meet_) {
      require(std::abs(found.distance - gap_.distance) <= accuracy_, "both distances agree");
      return;
    }
    // Only convex shapes are sure to have no exact fit, in which a touch remains.
    const double beyond = 3e-8 * size_;
    if (beyond <= 16 * rounding_) return;
    PlacedShape moved = b_;
    moved.pose.pretranslate((beyond - found.distance) * found.normal);
    if (!meet(a_, moved)) return;
    require(a_.shape.type() == ShapeType::model || b_.shape.type() == ShapeType::model,
            "the depth's move parts convex shapes");
    moved.pose = b_.pose;
    moved.pose.pretranslate(-found.distance * found.normal);
    require(signed_distance(a_.shape, a_.pose, moved.shape, moved.pose).distance >= -accuracy_,
            "the depth's move parts the shapes, or ends in an exact fit");
  }

  void check_contacts(double margin) const {
    const std::vector<Contact> found = contacts(a_.shape, a_.pose, b_.shape, b_.pose, {margin});
    require(!found.empty() || (!meet_ && gap_.distance >= margin - accuracy_),
            "shapes within the margin have a contact");
    require(found.empty() || gap_.distance <= margin + accuracy_, "no contact is past the margin");
    for (const Contact& contact : found) {
      require(contact.point.allFinite() && is_unit(contact.normal) &&
                  (std::isfinite(contact.depth) || is_endless(contact.depth)),
              "a contact is finite, with a unit normal");
      require(std::ranges::count(found, contact.id, &Contact::id) == 1, "contacts' ids differ");
      require(std::ranges::count(found, contact.patch, &Contact::patch) <= 4,
              "a patch has up to 4 points");
    }
  }

  void check_impact() const {
    const Motion motion_a(a_.pose, a_.end_pose), motion_b(b_.pose, b_.end_pose);
    const std::optional<Impact> impact = time_of_impact(a_.shape, motion_a, b_.shape, motion_b);
    require(!meet_ || (impact && impact->time == 0), "shapes that meet hit at time 0");
    if (impact) {
      require(impact->time >= 0 && impact->time <= 1, "an impact is within the motion");
      require(impact->point.allFinite() && is_unit(impact->normal),
              "an impact is finite, with a unit normal");
    }
    if (impact && impact->time == 0) return;
    for (const double share : {0.25, 0.5, 0.75, 0.99}) {
      const double time = share * (impact ? impact->time : 1);
      require(!intersects(a_.shape, motion_a.at(time), b_.shape, motion_b.at(time)),
              "the shapes are apart before the impact");
    }
  }

 private:
  bool is_endless(double depth) const {
    return depth == std::numeric_limits<double>::infinity() &&
           a_.shape.type() == ShapeType::half_space && b_.shape.type() == ShapeType::half_space;
  }

  bool is_consistent(const Separation& found) const {
    const Vec3 error = found.point_b - found.point_a - found.distance * found.normal;
    return is_unit(found.normal) && error.norm() <= accuracy_;
  }

  const PlacedShape &a_, &b_;
  double size_, rounding_, accuracy_;
  bool meet_;
  Separation gap_;
};

std::optional<ShapePair> accepted_pair(std::string_view bytes, double scale) {
  try {
    return decode_pair(bytes, scale);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

// No query may throw on shapes that were accepted. The first byte picks one of the slower checks.
void check_queries(std::string_view bytes) {
  if (bytes.empty()) return;
  const std::optional<ShapePair> pair = accepted_pair(bytes.substr(1), 1);
  if (!pair) return;
  const PairCheck check(*pair);
  check.check_distance();
  constexpr double scale = 0x1p-20;
  switch (static_cast<unsigned char>(bytes[0]) % 5) {
    case 0:
      return check.check_triangles();
    case 1:
      return check.check_scaled(decode_pair(bytes.substr(1), scale), scale);
    case 2:
      return check.check_depth();
    case 3:
      return check.check_contacts(pair->margin);
    default:
      return check.check_impact();
  }
}

}  // namespace graze::fuzz
