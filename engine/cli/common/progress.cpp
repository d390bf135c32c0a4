#include "common/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

#include "common/text.hpp"

namespace graze::cli {
namespace {

/// A line that wrapped could not be drawn over.
std::size_t longest_terminal_line() {
  winsize window{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return (is_known ? window.ws_col : 80) - 1;
}

}  // namespace

Progress::Progress(std::string task, std::size_t steps) : task_(std::move(task)), steps_(steps) {
  if (isatty(STDERR_FILENO) != 0) painter_ = std::thread([this] { draw_until_ended(); });
}

Progress::~Progress() {
  if (!painter_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  painter_.join();
}

void Progress::draw_until_ended() {
  using std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(200);
  const auto start = steady_clock::now();
  int width = 0;
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, interval, [this] { return has_ended_; })) {
    const std::size_t done = done_;
    const std::string line =
        fmt::format("{}: {} of {} ({}%), {} s", task_, format_count(done), format_count(steps_),
                    100 * done / std::max<std::size_t>(steps_, 1),
                    (steady_clock::now() - start) / std::chrono::seconds(1))
            .substr(0, longest_terminal_line());
    width = std::max(width, static_cast<int>(line.size()));
    std::fprintf(stderr, "\r%-*s", width, line.c_str());
  }
  if (width > 0) std::fprintf(stderr, "\r%*s\r", width, "");
}

}  // namespace graze::cli
