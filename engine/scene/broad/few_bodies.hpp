#pragma once

// Among few bodies, as those of a robot, testing every box is quicker than keeping a tree up to
// date, and pairs that are ignored cost nothing.

#include <vector>

#include "scene/body_table.hpp"
#include "scene/broad/box_pack.hpp"

namespace graze::detail {

inline bool has_few_bodies(const BodyTable& table) { return table.slot_count() <= box_set_size; }

/// As `BodyIndex::find_pairs`, for a table that has few bodies.
void find_pairs_of_few(const BodyTable& table, double reach, std::vector<IndexPair>& found);

/// As `BodyIndex::find_pairs_with`, for two such.
void find_pairs_of_few(const BodyTable& a, const BodyTable& b, double reach,
                       std::vector<IndexPair>& found);

}  // namespace graze::detail
