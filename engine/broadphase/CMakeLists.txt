target_sources(graze PRIVATE
  aabb_tree.cpp)
