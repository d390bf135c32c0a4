#include "convex/hull/qhull_run.hpp"

#include <libqhull_r/libqhull_r.h>

#include <limits>
#include <new>

#include "graze/error.hpp"

namespace graze::detail::convex {
namespace {

std::FILE* opened_buffer() {
  // Without a file of its own, Qhull writes to the standard error.
  std::FILE* file = fmemopen(nullptr, 256, "w+");
  if (file == nullptr) throw std::bad_alloc();
  return file;
}

void free_qhull(qhT* state) {
  int pieces = 0, bytes = 0;
  qh_freeqhull(state, False);
  qh_memfreeshort(state, &pieces, &bytes);
  delete state;
}

}  // namespace

QhullRun::QhullRun(int dimension, std::span<double> coordinates, std::string command)
    : messages_(opened_buffer(), [](std::FILE* file) { std::fclose(file); }),
      state_(new qhT(), free_qhull) {
  qh_zero(state_.get(), messages_.get());
  // Qhull counts the bytes of its copy of the points in an int.
  if (coordinates.size_bytes() > std::numeric_limits<int>::max()) {
    throw Error(ErrorCode::limit_exceeded, "a convex hull has too many points: " +
                                               std::to_string(coordinates.size() / dimension));
  }
  // Its long jumps all end within this call, so they pass no destructor.
  status_ = qh_new_qhull(state_.get(), dimension, static_cast<int>(coordinates.size()) / dimension,
                         coordinates.data(), False, command.data(), nullptr, messages_.get());
  if (status_ == qh_ERRmem) throw std::bad_alloc();
}

std::optional<HullSurface> QhullRun::surface() const {
  if (status_ != qh_ERRnone) return std::nullopt;
  const auto index_of = [&](const vertexT* vertex) {
    return static_cast<std::uint32_t>(qh_pointid(state_.get(), vertex->point));
  };
  HullSurface result;
  for (const vertexT* vertex = state_->vertex_list; vertex->next; vertex = vertex->next) {
    result.corners.push_back(index_of(vertex));
  }
  for (const facetT* facet = state_->facet_list; facet->next; facet = facet->next) {
    if (state_->hull_dim != 3) break;
    const auto corner = [&](int i) {
      return index_of(static_cast<const vertexT*>(facet->vertices->e[i].p));
    };
    const int first = facet->toporient ? 1 : 0;
    result.triangles.push_back({corner(first), corner(1 - first), corner(2)});
  }
  // Qhull measures from planes. Past an edge of a rounded-out hull a point is not much farther.
  result.excess = 32 * (state_->max_outside + state_->DISTround);
  return result;
}

std::optional<QhullRun::Face> QhullRun::busiest_face() const {
  if (status_ != qh_ERRnone) return std::nullopt;
  Face busiest{};
  for (const facetT* facet = state_->facet_list; facet->next; facet = facet->next) {
    const int corners = qh_setsize(state_.get(), facet->vertices);
    if (corners > busiest.corner_count)
      busiest = {{facet->normal[0], facet->normal[1], facet->normal[2]}, facet->offset, corners};
  }
  return busiest;
}

}  // namespace graze::detail::convex
