#include "graze/aabb_tree.hpp"

#include <atomic>
#include <string>

namespace graze::detail {

std::uint64_t new_handle_stamp() {
  static std::atomic<std::uint64_t> next{1};
  return next.fetch_add(1, std::memory_order_relaxed);
}

void refuse_tree_handle(bool is_default) {
  throw Error(ErrorCode::invalid_argument,
              is_default ? "the handle was never given a leaf"
                         : "the handle is stale: its leaf was removed, or is in another tree");
}

void check_tree_size(std::size_t leaves) {
  if (leaves <= max_tree_leaves) return;
  throw Error(ErrorCode::limit_exceeded, "the tree would hold " + std::to_string(leaves) +
                                             " boxes; the limit is " +
                                             std::to_string(max_tree_leaves));
}

}  // namespace graze::detail
