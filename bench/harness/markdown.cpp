#include "harness/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace graze::bench {

std::string markdown_table(const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths(rows.at(0).size(), 3);
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths[i], row[i].size());
  }
  const auto line = [&](Cells row) {
    row.resize(widths.size());
    std::string text = fmt::format("| {:<{}} |", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i)
      text += fmt::format(" {:>{}} |", row[i], widths[i]);
    return text + '\n';
  };
  Cells rule{std::string(widths[0], '-')};
  for (std::size_t i = 1; i < widths.size(); ++i) {
    rule.push_back(std::string(widths[i] - 1, '-') + ':');
  }
  std::string table = line(rows[0]) + line(rule);
  for (std::size_t i = 1; i < rows.size(); ++i) table += line(rows[i]);
  return table;
}

std::string rounded(double value) {
  if (value == 0 || !std::isfinite(value) || std::abs(value) >= 99.95) return grouped(value);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, decimals);
}

std::string grouped(double value) {
  std::string text = fmt::format("{:.0f}", std::abs(value));
  for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(place, 1, ',');
  return value < 0 ? '-' + text : text;
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unnamed processor";
}

}  // namespace graze::bench
