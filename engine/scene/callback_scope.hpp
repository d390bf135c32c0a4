#pragma once

namespace graze::detail {

class BodyTable;

/// While it lives, this thread is in a user's callback, called from a query that reads the table.
/// It is kept for each thread, so that queries on other threads share no counter.
class CallbackScope {
 public:
  explicit CallbackScope(const BodyTable& table) : table_(table), outer_(innermost) {
    innermost = this;
  }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope() { innermost = outer_; }

  static bool is_reading(const BodyTable& table) {
    for (const CallbackScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
      if (&scope->table_ == &table) return true;
    }
    return false;
  }

 private:
  static inline thread_local const CallbackScope* innermost = nullptr;

  const BodyTable& table_;
  const CallbackScope* outer_;
};

}  // namespace graze::detail
