#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace graze::bench {
namespace {

void check_answers(const Result& rival, double tolerance, std::vector<bool>& confirmed,
                   Comparison& comparison) {
  Disagreement found{&rival};
  bool agrees = true;
  for (std::size_t query = 0; query < confirmed.size(); ++query) {
    const Answer ours = comparison.subject->answers[query], theirs = rival.answers.at(query);
    const bool same_value = std::abs(theirs.value - ours.value) <= tolerance;
    if (same_value && theirs.digest == ours.digest) {
      confirmed[query] = true;
      continue;
    }
    if (agrees) found.first_query = query;
    agrees = false;
    ++(same_value ? found.other_set : theirs.value > ours.value ? found.higher : found.lower);
  }
  if (!agrees) comparison.disagreements.push_back(found);
}

}  // namespace

double Comparison::ratio() const {
  return std::ranges::min(rivals, {}, &Result::figure)->figure / subject->figure;
}

Comparison compare(const Measure& measure, const std::string& workload,
                   const std::vector<Result>& results) {
  Comparison comparison;
  std::vector<const Result*> others;
  for (const Result& result : results) {
    if (result.measure != measure.name || result.workload != workload) continue;
    if (result.contender == measure.subject) {
      comparison.subject = &result;
    } else {
      others.push_back(&result);
    }
  }
  if (comparison.subject == nullptr || others.empty()) return comparison;

  std::ranges::sort(others, {}, &Result::figure);
  std::vector<bool> confirmed(comparison.subject->answers.size());
  for (const Result* other : others) {
    if (std::ranges::count(comparison.rivals, other->contender, &Result::contender) == 0) {
      comparison.rivals.push_back(other);
    }
    check_answers(*other, measure.tolerance, confirmed, comparison);
  }
  if (!measure.checks_itself)
    comparison.unconfirmed = std::count(confirmed.begin(), confirmed.end(), false);
  return comparison;
}

}  // namespace graze::bench
