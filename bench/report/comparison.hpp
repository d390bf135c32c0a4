#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/records.hpp"
#include "report/measures.hpp"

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

Comparison compare(const Measure& measure, const std::string& workload,
                   const std::vector<Result>& results);

}  // namespace graze::bench
