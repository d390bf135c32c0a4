#pragma once

#include <string>
#include <vector>

#include "study/convergence.hpp"

namespace graze::study {

/// Drawn in the colour of its box type. All values must be positive.
struct Series {
  std::string label;
  BoxType box_type;
  bool is_dashed;
  std::vector<Sample> samples;
};

struct Panel {
  std::string title, x_label, y_label;
  std::vector<Series> series;
};

/// Log-log panels side by side, over the legend of the first. Labels go in as XML.
std::string log_log_svg(const std::vector<Panel>& panels);

}  // namespace graze::study
