#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "geometry/ball_tree.hpp"
#include "mesh/seal/rim.hpp"

namespace graze::detail {
namespace {

// Narrow cracks close first, so that a wide reach never meets a rim that had a better partner. The
// cracks of CAD exports reach 0.15% of a part's size, on each side.
constexpr std::array crack_widths{0x1p-26, 0x1p-20, 0x1p-16, 0x1p-13,
                                  0x1p-11, 0x1p-9,  0x1p-8,  0x1p-7};
// In widths: a cluster stands clear if it has no other vertex this near.
constexpr double cluster_room = 4;
// Allows for the rounding of a distance.
constexpr double room_slack = 1.001;

/// A seam with an odd number of edges has no partner yet.
bool is_open(std::span<const RimEdge> seam) { return seam.size() % 2 != 0; }

/// The ends of the open seams, with a tree to find them by.
class OpenVertices {
 public:
  OpenVertices(std::span<const Point> vertices, std::span<const RimEdge> rim)
      : vertices_(vertices) {
    for_each_seam(rim, [&](std::span<const RimEdge> seam) {
      if (is_open(seam)) indices.insert(indices.end(), {seam[0].from, seam[0].to});
    });
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    std::vector<BoundingBall> balls;
    balls.reserve(indices.size());
    for (const std::uint32_t index : indices) balls.push_back({vertices[index], 0});
    if (!balls.empty()) tree_ = BallTree(balls);
  }

  /// Calls `visit(vertex)` for each that is within `reach` of the segment.
  template <class Visit>
  void for_each_near(const Point& start, const Point& end, double reach, const Visit& visit) const {
    const Point along = end - start;
    const double inverse_square = squared(along) > 0x1p-200 ? 1 / squared(along) : 0;
    const auto gap = [&](const BoundingBall& ball) {
      const double share = std::clamp(dot(ball.center - start, along) * inverse_square, 0.0, 1.0);
      return length(ball.center - start - share * along) - ball.radius;
    };
    tree_.search(gap, reach, [&](std::uint32_t place) {
      visit(indices[place]);
      return false;
    });
  }

  std::vector<std::uint32_t> indices;

 private:
  std::span<const Point> vertices_;
  BallTree tree_;
};

class Zipper {
 public:
  Zipper(std::span<const Point> vertices, std::vector<RimEdge>& rim, std::vector<Cap>& caps)
      : vertices_(vertices),
        rim_(rim),
        caps_(caps),
        open_(vertices, rim),
        rooms_(vertices.size(), infinity) {
    for (const std::uint32_t vertex : open_.indices) {
      open_.for_each_near(
          vertices[vertex], vertices[vertex], crack_widths.back(), [&](std::uint32_t other) {
            if (other == vertex) return;
            rooms_[vertex] = std::min(rooms_[vertex], length(vertices[other] - vertices[vertex]));
          });
    }
  }

  /// Each open vertex gives way to the first one within the width, and those stay apart. With
  /// `only_whole`, a cluster is merged only if no other vertex is near it.
  void merge_vertices(double width, bool only_whole) {
    std::vector<std::uint32_t> leaders(vertices_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    bool has_merged = false;
    for (const std::uint32_t vertex : open_.indices) {
      if (leaders[vertex] != vertex || rooms_[vertex] > room_slack * width) continue;
      if (only_whole && count_near(vertex, cluster_room * width) > count_near(vertex, width))
        continue;
      open_.for_each_near(vertices_[vertex], vertices_[vertex], width, [&](std::uint32_t other) {
        if (other <= vertex || leaders[other] != other) return;
        leaders[other] = vertex;
        has_merged = true;
      });
    }
    if (!has_merged) return;
    reroute_open_seams(width, [&](std::uint32_t low, std::uint32_t high) {
      return std::vector{leaders[low], leaders[high]};
    });
  }

  /// Each open edge goes by way of the open vertices beside it.
  void split_edges(double width) {
    reroute_open_seams(width, [&](std::uint32_t low, std::uint32_t high) {
      const Point &start = vertices_[low], along = vertices_[high] - start;
      const auto way_to = [&](std::uint32_t vertex) {
        return dot(vertices_[vertex] - start, along);
      };
      std::vector<std::uint32_t> path;
      const auto is_beside = [&](std::uint32_t vertex) {
        return way_to(vertex) > 0 && way_to(vertex) < squared(along);
      };
      const auto [known, is_new] =
          edge_rooms_.try_emplace(std::uint64_t{low} << 32 | high, infinity);
      double& room = known->second;
      if (is_new) {
        open_.for_each_near(start, vertices_[high], crack_widths.back(), [&](std::uint32_t vertex) {
          if (!is_beside(vertex)) return;
          room = std::min(room, length(cross(vertices_[vertex] - start, along)) / length(along));
        });
      }
      if (room > room_slack * width) return path;
      open_.for_each_near(start, vertices_[high], width, [&](std::uint32_t vertex) {
        if (is_beside(vertex)) path.push_back(vertex);
      });
      std::ranges::sort(path, {}, [&](std::uint32_t v) { return std::pair(way_to(v), v); });
      return path;
    });
  }

 private:
  std::size_t count_near(std::uint32_t vertex, double reach) const {
    std::size_t count = 0;
    open_.for_each_near(vertices_[vertex], vertices_[vertex], reach,
                        [&](std::uint32_t /*other*/) { ++count; });
    return count;
  }

  /// `path_of(low, high)` gives the vertices to pass on the way from the lower end to the higher.
  template <class PathOf>
  void reroute_open_seams(double width, const PathOf& path_of) {
    const std::size_t caps_before = caps_.size();
    std::vector<RimEdge> rerouted;
    rerouted.reserve(rim_.size());
    for_each_seam(rim_, [&](std::span<const RimEdge> seam) {
      const auto [low, high] = seam[0].ends();
      const auto path = is_open(seam) ? path_of(low, high) : std::vector<std::uint32_t>();
      for (const RimEdge& edge : seam) reroute(edge, path, width, rerouted);
    });
    if (caps_.size() == caps_before) return;
    rim_ = std::move(rerouted);
    cancel_opposite_edges(rim_);
    open_ = OpenVertices(vertices_, rim_);
  }

  /// The edges of one seam get the same triangles, so that those of opposite edges cancel.
  void reroute(const RimEdge& edge, std::span<const std::uint32_t> path, double width,
               std::vector<RimEdge>& rerouted) const {
    const bool is_upward = edge.direction() > 0;
    const auto add_edge = [&](std::uint32_t from, std::uint32_t to) {
      rerouted.push_back(is_upward ? RimEdge{from, to, edge.patch} : RimEdge{to, from, edge.patch});
    };
    auto [last, end] = edge.ends();
    for (const std::uint32_t next : path) {
      if (next == last || next == end) continue;
      caps_.push_back({{end, is_upward ? last : next, is_upward ? next : last}, edge.patch, width});
      add_edge(std::exchange(last, next), next);
    }
    add_edge(last, end);
  }

  std::span<const Point> vertices_;
  std::vector<RimEdge>& rim_;
  std::vector<Cap>& caps_;
  OpenVertices open_;
  // How near any open vertex is to each vertex and edge. Those only get fewer, so most widths need
  // no search.
  std::vector<double> rooms_;
  std::unordered_map<std::uint64_t, double> edge_rooms_;
};

}  // namespace

void cancel_opposite_edges(std::vector<RimEdge>& rim) {
  const auto key = [](const RimEdge& edge) { return std::pair(edge.ends(), edge.patch); };
  std::ranges::sort(rim, {}, key);
  std::size_t kept = 0;
  for (const RimEdge edge : rim) {
    const bool cancels =
        kept > 0 && key(rim[kept - 1]) == key(edge) && rim[kept - 1].to == edge.from;
    if (cancels) {
      --kept;
    } else {
      rim[kept++] = edge;
    }
  }
  rim.resize(kept);
}

void zip_cracks(std::span<const Point> vertices, std::vector<RimEdge>& rim,
                std::vector<Cap>& caps) {
  cancel_opposite_edges(rim);
  Zipper zipper(vertices, rim, caps);
  // A width that cuts through the copies of one vertex pairs their edges by chance. So copies that
  // stand clear of all else are merged two widths ahead.
  for (std::size_t i = 0; i < crack_widths.size(); ++i) {
    if (i + 2 < crack_widths.size()) zipper.merge_vertices(crack_widths[i + 2], true);
    zipper.merge_vertices(crack_widths[i], false);
    zipper.split_edges(crack_widths[i]);
  }
}

}  // namespace graze::detail
