#pragma once

#include <atomic>
#include <mutex>

#include "scene/broad/pair_cache.hpp"

namespace graze::detail {

/// A scene's bodies, and what the first query after an edit derives from them. That work runs
/// none of the user's code and waits for no task, so it is safe under a lock.
class SceneData {
 public:
  SceneData() = default;
  SceneData(const SceneData& other) : SceneData(other, other.caught_up(Stage::indexed)) {}
  SceneData& operator=(const SceneData&) = delete;

  const BodyTable& table() const { return table_; }
  BodyTable& edited_table() {
    stage_.store(Stage::edited, std::memory_order_relaxed);
    return table_;
  }

  const BodyIndex& index() const {
    if (stage_.load(std::memory_order_acquire) < Stage::indexed) caught_up(Stage::indexed);
    return index_;
  }
  const PairCache& overlaps() const {
    if (stage_.load(std::memory_order_acquire) < Stage::paired) caught_up(Stage::paired);
    return overlaps_;
  }

 private:
  enum class Stage { edited, indexed, paired };
  using Lock = std::unique_lock<std::mutex>;

  SceneData(const SceneData& other, const Lock& /*held*/)
      : table_(other.table_),
        index_(other.index_),
        overlaps_(other.overlaps_),
        stage_(other.stage_.load()) {}

  Lock caught_up(Stage wanted) const {
    Lock lock(mutex_);
    const Stage stage = stage_.load(std::memory_order_relaxed);
    if (stage == Stage::edited) {
      index_.update(table_);
      overlaps_.take_edits(table_.edited);
    }
    if (wanted == Stage::paired) overlaps_.update(table_, index_);
    stage_.store(std::max(stage, wanted), std::memory_order_release);
    return lock;
  }

  BodyTable table_;
  mutable BodyIndex index_;
  mutable PairCache overlaps_;
  mutable std::atomic<Stage> stage_ = Stage::paired;
  mutable std::mutex mutex_;
};

}  // namespace graze::detail
