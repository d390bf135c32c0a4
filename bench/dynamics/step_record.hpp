#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace graze::bench {

inline constexpr std::array pile_sizes{100, 300, 1000};

/// Whether `filter` is found in such as "step/100 rings".
bool is_pile_selected(const std::string& filter, int rings);

/// One engine's run of one pile.
struct StepRecord {
  std::string engine;  ///< Its name, a space, and its version and setting.
  int rings = 0;
  std::vector<double> step_seconds{};
  double overlap = 0;
  double late_speed = -1;  ///< The greatest after 9 s; negative if the run ended before that.
};

void store_step_record(const std::filesystem::path& store, const StepRecord& record);

/// The stored records that `filter` selects, as Markdown under a heading. Empty if there is none.
std::string step_table(const std::filesystem::path& store, const std::string& filter);

}  // namespace graze::bench
