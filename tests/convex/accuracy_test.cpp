// Checks each answer by its certificate, and each depth against a search over normals.
// GRAZE_ACCURACY_POSES=1000000 runs the full set, and prints the tables of worst_errors.md.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "convex/solids.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

using detail::ConvexSeparation;
using detail::to_vec3;

constexpr int sample_poses = 9000;
constexpr int documented_poses = 1000000;
constexpr double least_listed_error = 1e-14;

/// Turns lengths into fractions of a pair's size, after allowing for the coordinates' rounding.
class Yardstick {
 public:
  Yardstick(const Solid& a, const Solid& b)
      : size_(std::max(a.radius, b.radius)),
        rounding_(0x1p-49 * (a.pose.translation().norm() + b.pose.translation().norm())) {}

  double operator()(double error) const {
    return error <= rounding_ ? 0 : std::isnan(error) ? INFINITY : (error - rounding_) / size_;
  }

 private:
  double size_, rounding_;
};

double witness_error(const Solid& a, const Solid& b, const ConvexSeparation& found) {
  const Vec3 on_a = to_vec3(found.point_a), on_b = to_vec3(found.point_b);
  const Vec3 normal = to_vec3(found.normal);
  EXPECT_NEAR(normal.norm(), 1, 1e-13);
  return (on_b - on_a - found.distance * normal).norm() + a.distance_to(on_a) + b.distance_to(on_b);
}

double certificate_error(const Solid& a, const Solid& b, const ConvexSeparation& found) {
  const double gap = -overlap_along(a, b, to_vec3(found.normal));
  return std::abs(gap - found.distance) + witness_error(a, b, found);
}

struct Errors {
  double distance = 0, depth = 0;
};

void expect_same_when_swapped(const Solid& a, const Solid& b, const ConvexSeparation& found,
                              double limit) {
  const ConvexSeparation swapped = signed_distance(b.view, b.placement(), a.view, a.placement());
  EXPECT_LE(Yardstick(a, b)(std::abs(swapped.distance - found.distance)), limit);
  EXPECT_EQ(intersects(b.view, b.placement(), a.view, a.placement()), found.distance <= 0);
}

Errors measure_errors(const Solid& a, const Solid& b, double depth_limit, Random& random) {
  const detail::Placement placement_a = a.placement(), placement_b = b.placement();
  const ConvexSeparation with_sign = signed_distance(a.view, placement_a, b.view, placement_b);
  const ConvexSeparation plain = distance(a.view, placement_a, b.view, placement_b);
  const bool meet = intersects(a.view, placement_a, b.view, placement_b);
  EXPECT_EQ(meet, with_sign.distance <= 0);
  EXPECT_EQ(meet, plain.distance == 0);
  expect_same_when_swapped(a, b, with_sign, depth_limit);

  const Yardstick relative(a, b);
  const double error = relative(certificate_error(a, b, with_sign));
  if (!meet) return {std::max(error, relative(certificate_error(a, b, plain))), 0};
  const double excess = -with_sign.distance - least_overlap(a, b, random);
  return {relative(witness_error(a, b, plain)), std::max(error, relative(excess))};
}

using ErrorTable = std::array<std::array<double, solid_kinds>, solid_kinds>;

/// The upper half, in Markdown, with each entry rounded up to a power of ten.
std::string table_text(const ErrorTable& table, std::string_view title) {
  std::ostringstream text;
  text << "| " << title << " |";
  for (const std::string_view name : solid_names) text << ' ' << name << " |";
  text << "\n| --- |";
  for (int column = 0; column < solid_kinds; ++column) text << " --- |";
  for (int row = 0; row < solid_kinds; ++row) {
    text << "\n| " << solid_names[row] << " |";
    for (int column = 0; column < solid_kinds; ++column) {
      const double error = std::max(table[row][column], least_listed_error);
      if (column >= row) text << " 1e" << std::ceil(std::log10(error));
      text << " |";
    }
  }
  return text.str() + "\n";
}

std::string accuracy_page() {
  std::ostringstream page;
  page << std::ifstream(source_dir() / "tests" / "convex" / "worst_errors.md").rdbuf();
  return page.str();
}

void expect_documented(const ErrorTable& table, const std::string& title, int poses) {
  const std::string page = accuracy_page(), measured = table_text(table, title);
  if (poses > sample_poses) std::cout << measured << '\n';
  if (poses == documented_poses) {
    EXPECT_NE(page.find(measured), std::string::npos) << "worst_errors.md is out of date";
  }
  if (poses > documented_poses) return;
  std::size_t place = page.find("| " + title + " |");
  for (int row = 0; row < solid_kinds; ++row) {
    for (int column = row; column < solid_kinds; ++column) {
      place = page.find("1e-", place);
      ASSERT_NE(place, std::string::npos) << "worst_errors.md has no full table of " << title;
      EXPECT_LE(table[row][column], std::stod(page.substr(place++, 6)))
          << title << " of " << solid_names[row] << " and " << solid_names[column];
    }
  }
}

bool has_flat_core(int kind) {
  const auto solid = static_cast<SolidKind>(kind);
  return solid <= SolidKind::box || solid == SolidKind::hull || solid == SolidKind::triangle;
}

TEST(Accuracy, AnswersPassTheirCertificatesAndMatchTheDocumentedTables) {
  const char* requested = std::getenv("GRAZE_ACCURACY_POSES");
  const int poses = requested != nullptr ? std::stoi(requested) : sample_poses;
  ErrorTable distances{}, depths{};
  for (int seed = 0; seed < poses; ++seed) {
    const int kind_a = seed % solid_kinds, kind_b = seed / solid_kinds % solid_kinds;
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << ": " << solid_names[kind_a] << ", " << solid_names[kind_b]);
    Random random(seed);
    const auto [a, b] =
        random_pair(static_cast<SolidKind>(kind_a), static_cast<SolidKind>(kind_b), random);
    const double depth_limit = has_flat_core(kind_a) && has_flat_core(kind_b) ? 1e-9 : 1e-6;
    const Errors errors = measure_errors(a, b, depth_limit, random);
    EXPECT_LE(errors.distance, 1e-9);
    EXPECT_LE(errors.depth, depth_limit);
    const auto [row, column] = std::minmax(kind_a, kind_b);
    distances[row][column] = std::max(distances[row][column], errors.distance);
    depths[row][column] = std::max(depths[row][column], errors.depth);
  }
  expect_documented(distances, "distance", poses);
  expect_documented(depths, "depth", poses);
}

}  // namespace
}  // namespace graze::test
