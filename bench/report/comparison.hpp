#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/measures.hpp"
#include "harness/records.hpp"

namespace graze::bench {

/// The queries on which one result's answers differ from the subject's.
struct Disagreement {
  const Result* result;
  std::size_t higher = 0, lower = 0;  ///< By the value.
  std::size_t other_set = 0;          ///< The same value, but another digest.
  std::size_t first_query = 0;
};

/// One measure on one workload. It points into the results that it was made from.
struct Comparison {
  const Result* subject = nullptr;
  std::vector<const Result*> rivals;  ///< Each other contender's best setting.
  std::vector<Disagreement> disagreements;
  std::size_t unconfirmed = 0;  ///< The subject's answers that no rival gave, in any setting.

  /// The best rival's figure over the subject's. There must be both.
  double ratio() const;
};

/// `results` are the cells of one row.
Comparison compare(const Measure& measure, const std::vector<Result>& results);

/// How a row went in this build of Graze, beside another build.
struct Change {
  double time_ratio = 1;                           ///< This build's figure over the other's.
  std::size_t answers = 0, different_answers = 0;  ///< Any bit counts as a difference.
};

Change change_between(const Result& ours, const Result& baseline);

/// Over the steps that both ran. An answer is the pose of one body in one snapshot.
Change change_between(const StepRecord& ours, const StepRecord& baseline);

}  // namespace graze::bench
