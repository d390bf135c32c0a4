#pragma once
namespace graze::detail {
inline float tune_values[32];
inline bool tune_set[32];
inline float tune(int i, float fallback) { return tune_set[i] ? tune_values[i] : fallback; }
}  // namespace graze::detail
