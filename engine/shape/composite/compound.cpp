#include <string>
#include <utility>
#include <vector>

#include "graze/error.hpp"
#include "shape/composite/part_list.hpp"

namespace graze {
namespace detail {
namespace {

// Queries recurse once a level.
constexpr int max_compound_depth = 64;

// A query may visit every shape, and compounds that share their parts double them at each level.
constexpr std::size_t max_compound_shapes = std::size_t{1} << 24;

std::vector<Operand> checked_parts(const std::vector<Compound::Part>& parts) {
  if (parts.empty()) throw Error(ErrorCode::invalid_shape, "a compound needs at least one part");
  std::vector<Operand> placed;
  placed.reserve(parts.size());
  for (const Compound::Part& part : parts) {
    placed.emplace_back(part.shape, Pose(part.pose),
                        "the pose of part " + std::to_string(placed.size()));
  }
  return placed;
}

void check_compound_limits(const Composite::Summary& summary) {
  if (summary.depth > max_compound_depth) {
    throw Error(ErrorCode::limit_exceeded,
                "compounds are nested more than " + std::to_string(max_compound_depth) + " deep");
  }
  if (summary.shape_count > max_compound_shapes) {
    throw Error(ErrorCode::limit_exceeded, "a compound holds more than " +
                                               std::to_string(max_compound_shapes) +
                                               " shapes, with those of the compounds in it");
  }
}

}  // namespace

struct CompoundData final : PartList {
  explicit CompoundData(std::vector<Compound::Part> given_parts)
      : PartList(checked_parts(given_parts)), parts(std::move(given_parts)) {
    check_compound_limits(summary());
  }

  static const CompoundData& of(const Compound& compound) { return *compound.data_; }

  std::vector<Compound::Part> parts;
};

const Composite& composite_of(const Compound& compound) { return CompoundData::of(compound); }

}  // namespace detail

Compound::Compound(std::vector<Part> parts)
    : data_(std::make_shared<const detail::CompoundData>(std::move(parts))) {}

const std::vector<Compound::Part>& Compound::parts() const { return data_->parts; }

}  // namespace graze
