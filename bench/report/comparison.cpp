#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

Comparison compare(const Measure& measure, const std::vector<Result>& results) {
  Comparison comparison;
  std::vector<const Result*> others;
  for (const Result& result : results) {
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

Change change_between(const Result& ours, const Result& baseline) {
  Change change{ours.figure / baseline.figure, ours.answers.size()};
  for (std::size_t i = 0; i < ours.answers.size(); ++i) {
    const Answer one = ours.answers[i], other = baseline.answers.at(i);
    change.different_answers += one.value == other.value && one.digest == other.digest ? 0 : 1;
  }
  return change;
}

Change change_between(const StepRecord& ours, const StepRecord& baseline) {
  const std::size_t steps = std::min(ours.step_seconds.size(), baseline.step_seconds.size());
  const auto seconds = [steps](const StepRecord& record) {
    return std::accumulate(record.step_seconds.data(), record.step_seconds.data() + steps, 0.0);
  };
  Change change{seconds(ours) / seconds(baseline)};
  for (std::size_t i = 0; i < std::min(ours.snapshots.size(), baseline.snapshots.size()); ++i) {
    for (std::size_t body = 0; body < ours.snapshots[i].size(); ++body) {
      ++change.answers;
      change.different_answers += ours.snapshots[i][body] == baseline.snapshots[i].at(body) ? 0 : 1;
    }
  }
  return change;
}

}  // namespace graze::bench
