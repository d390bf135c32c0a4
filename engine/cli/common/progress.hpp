#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <thread>

namespace graze::cli {

/// A line on standard error that counts the steps of one task, and is wiped at its end. It shows
/// only on a terminal, and only once the task has proved slow. Print nothing while it lives.
class Progress {
 public:
  /// `task` is a few words of ASCII, such as "Checking pairs".
  Progress(std::string task, std::size_t steps);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts one step as done. Any thread may call it.
  void advance() { done_.fetch_add(1, std::memory_order_relaxed); }

 private:
  void draw_until_ended();

  std::string task_;
  std::size_t steps_;
  std::atomic<std::size_t> done_ = 0;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::thread painter_;  // It keeps the clock running through a long step.
};

}  // namespace graze::cli
