#include "study/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/markdown.hpp"

namespace graze::study {
namespace {

// In pixels.
constexpr double panel_width = 450, picture_height = 390;
constexpr double frame_left = 90, frame_right = 430, frame_top = 36, frame_bottom = 300;

class LogAxis {
 public:
  LogAxis(const Panel& panel, double Sample::*field, double start, double end)
      : start_(start), end_(end) {
    for (const Series& series : panel.series) {
      for (const Sample& sample : series.samples) {
        low_ = std::min(low_, std::log10(sample.*field) - 0.1);
        high_ = std::max(high_, std::log10(sample.*field) + 0.1);
      }
    }
  }

  double pixel(double value) const {
    return std::lerp(start_, end_, (std::log10(value) - low_) / (high_ - low_));
  }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int decade = static_cast<int>(std::floor(low_)); decade < high_; ++decade) {
      for (const double digit : {1, 2, 5}) {
        const double power = decade + std::log10(digit);
        const bool has_room = digit == 1 || high_ - low_ < 2.5;
        if (has_room && power > low_ && power < high_) values.push_back(std::pow(10, power));
      }
    }
    return values;
  }

 private:
  double start_, end_;
  double low_ = std::numeric_limits<double>::max(), high_ = -low_;
};

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor,
                     attributes, text);
}

std::string tick_text(double value) {
  return value < 1 ? fmt::format("{:g}", value) : bench::grouped(value);
}

std::string grid(const LogAxis& x_axis, const LogAxis& y_axis) {
  std::string lines, labels;
  for (const double value : x_axis.ticks()) {
    lines += fmt::format("M{:.1f} {}V{}", x_axis.pixel(value), frame_top, frame_bottom);
    labels += label(x_axis.pixel(value), frame_bottom + 18, "middle", tick_text(value));
  }
  for (const double value : y_axis.ticks()) {
    lines += fmt::format("M{} {:.1f}H{}", frame_left, y_axis.pixel(value), frame_right);
    labels += label(frame_left - 6, y_axis.pixel(value) + 4, "end", tick_text(value));
  }
  return fmt::format(
      "<path d='{}' stroke='#e2e2e2'/>\n<path d='M{} {}V{}H{}' stroke='#555' fill='none'/>\n{}",
      lines, frame_left, frame_top, frame_bottom, frame_right, labels);
}

std::string curve(const Series& series, const std::vector<Sample>& pixels) {
  const char* color = series.box_type == BoxType::obb ? "#0072b2" : "#d55e00";
  std::string points, marks;
  for (const auto& [x, y] : pixels) {
    points += fmt::format("{:.1f},{:.1f} ", x, y);
    marks += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3'/>", x, y);
  }
  return fmt::format(
      "<g stroke='{}' stroke-width='1.8' fill='{}'><polyline points='{}' fill='none'{}/>{}</g>\n",
      color, series.is_dashed ? "white" : color, points,
      series.is_dashed ? " stroke-dasharray='5 4'" : "", marks);
}

std::string panel_svg(const Panel& panel) {
  const LogAxis x_axis(panel, &Sample::x, frame_left, frame_right);
  const LogAxis y_axis(panel, &Sample::y, frame_bottom, frame_top);
  const double middle = (frame_left + frame_right) / 2;
  std::string svg = grid(x_axis, y_axis);
  svg += label(middle, frame_top - 14, "middle", panel.title, " font-weight='bold'");
  svg += label(middle, frame_bottom + 40, "middle", panel.x_label);
  svg += label(-(frame_top + frame_bottom) / 2, 18, "middle", panel.y_label,
               " transform='rotate(-90)'");
  for (const Series& series : panel.series) {
    std::vector<Sample> pixels = series.samples;
    for (Sample& point : pixels) point = {x_axis.pixel(point.x), y_axis.pixel(point.y)};
    svg += curve(series, pixels);
  }
  return svg;
}

std::string legend(const std::vector<Series>& all, double width) {
  constexpr double entry_width = 150, y = picture_height - 20;
  std::string svg;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double x = (width - entry_width * all.size()) / 2 + entry_width * i;
    svg += curve(all[i], {{x, y}, {x + 32, y}}) + label(x + 42, y + 4, "start", all[i].label);
  }
  return svg;
}

}  // namespace

std::string log_log_svg(const std::vector<Panel>& panels) {
  const double width = panel_width * panels.size();
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#222'>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n",
      width, picture_height);
  for (std::size_t i = 0; i < panels.size(); ++i) {
    svg += fmt::format("<g transform='translate({})'>\n{}</g>\n", panel_width * i,
                       panel_svg(panels[i]));
  }
  return svg + legend(panels.at(0).series, width) + "</svg>\n";
}

}  // namespace graze::study
