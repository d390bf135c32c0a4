#include "scene/narrow/narrow_phase.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "query/batch.hpp"
#include "query/separation.hpp"

namespace graze::detail {
namespace {

// Up to this many pairs, a query that can stop early gains less from threads than they cost.
constexpr std::size_t serial_pairs = 32;

double checked_reach(double length, const std::string& name) {
  if (length >= 0) return length;
  throw Error(ErrorCode::invalid_argument,
              name + (length < 0 ? " is negative" : " is not a number"));
}

bool bodies_collide(const BodyView& a, const BodyView& b) {
  const double padding = a.padding + b.padding;
  const Operand first{a.shape, *a.placement}, second{b.shape, *b.placement};
  return padding == 0 ? shapes_meet(first, second) : shapes_within(first, second, padding);
}

/// Between the padded surfaces, if that is within `cutoff`.
std::optional<Separation> padded_separation(const BodyView& a, const BodyView& b, double cutoff) {
  const double padding = a.padding + b.padding;
  Separation found = distance(a.shape, a.pose(), b.shape, b.pose(), {.cutoff = cutoff + padding});
  if (found.distance > cutoff + padding) return std::nullopt;
  if (padding == 0) return found;
  if (found.distance > padding) {
    found.point_a += a.padding * found.normal;
    found.point_b -= b.padding * found.normal;
  } else {
    found.point_a += found.distance * (a.padding / padding) * found.normal;
    found.point_b = found.point_a;
  }
  found.distance = std::clamp(found.distance - padding, 0.0, cutoff);
  return found;
}

std::optional<std::vector<Contact>> padded_contacts(const BodyView& a, const BodyView& b,
                                                    ContactOptions options) {
  const double padding = a.padding + b.padding;
  options.margin += padding;
  std::vector<Contact> found = contacts(a.shape, a.pose(), b.shape, b.pose(), options);
  if (found.empty()) return std::nullopt;
  for (Contact& contact : found) {
    contact.depth += padding;
    contact.point += 0.5 * (a.padding - b.padding) * contact.normal;
  }
  return found;
}

/// `query(a, b)` for each pair, on TBB's threads.
template <class Query>
auto answer_each(const PairSource& source, std::span<const IndexPair> pairs, const Query& query) {
  const auto answer = [&](std::size_t i) { return query(source.a(pairs[i]), source.b(pairs[i])); };
  return run_queries<decltype(answer(0))>(pairs.size(), answer, [](std::size_t) {});
}

/// The pairs whose answer is not empty.
template <class Query>
auto answered_pairs(const PairSource& source, std::span<const IndexPair> pairs,
                    const Query& query) {
  auto answers = answer_each(source, pairs, query);
  std::vector<Answered<typename decltype(answers)::value_type::value_type>> kept;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (answers[i]) kept.emplace_back(pairs[i], std::move(*answers[i]));
  }
  return kept;
}

auto separation_within(double cutoff) {
  return [cutoff](const BodyView& a, const BodyView& b) { return padded_separation(a, b, cutoff); };
}

/// Measures pairs by rising gap, each batch within the best distance of those before. The batches
/// are the same on any number of threads.
class LeastSeparation {
 public:
  LeastSeparation(const PairSource& source, double cutoff) : source_(source), cutoff_(cutoff) {}

  std::optional<Answered<Separation>> run() {
    const std::optional<double> least_gap = source_.least_gap(cutoff_);
    if (!least_gap) return std::nullopt;
    measure_gaps(-1, *least_gap);
    if (cutoff_ > *least_gap) measure_gaps(*least_gap, cutoff_);
    return best_;
  }

 private:
  void measure_gaps(double above, double up_to) {
    std::vector<std::pair<double, IndexPair>> by_gap;
    for (const IndexPair pair : source_.within(up_to)) {
      const double gap = Region(source_.a(pair)).gap_to(Region(source_.b(pair)));
      if (gap > above && gap <= up_to) by_gap.emplace_back(gap, pair);
    }
    std::ranges::stable_sort(by_gap, {}, &std::pair<double, IndexPair>::first);

    std::vector<IndexPair> batch;
    for (std::size_t next = 0; next < by_gap.size() && can_win(by_gap[next].first);) {
      const std::size_t end = std::min(by_gap.size(), next + 1 + next / 4);
      for (batch.clear(); next < end; ++next) batch.push_back(by_gap[next].second);
      for (const auto& found : answered_pairs(source_, batch, separation_within(cutoff_))) {
        if (!can_win(found.second.distance)) continue;
        best_ = found;
        cutoff_ = found.second.distance;
      }
    }
  }

  bool can_win(double distance) const { return best_ ? distance < cutoff_ : distance <= cutoff_; }

  const PairSource& source_;
  double cutoff_;
  std::optional<Answered<Separation>> best_;
};

}  // namespace

bool any_pair_collides(const PairSource& source) {
  const std::vector<IndexPair> pairs = source.within(0);
  std::atomic<bool> is_found = false;
  for_each_index(pairs.size(), serial_pairs, [&](std::size_t i) {
    if (!is_found && bodies_collide(source.a(pairs[i]), source.b(pairs[i]))) is_found = true;
  });
  return is_found;
}

std::vector<IndexPair> pairs_that_collide(const PairSource& source) {
  std::vector<IndexPair> pairs = source.within(0);
  const std::vector<bool> collides = answer_each(source, pairs, bodies_collide);
  std::size_t count = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (collides[i]) pairs[count++] = pairs[i];
  }
  pairs.resize(count);
  return pairs;
}

std::vector<Answered<Separation>> separations_within(const PairSource& source, double limit) {
  return answered_pairs(source, source.within(checked_reach(limit, "the limit")),
                        separation_within(limit));
}

std::optional<Answered<Separation>> least_separation(const PairSource& source, double cutoff) {
  return LeastSeparation(source, checked_reach(cutoff, "the cut-off")).run();
}

std::vector<Answered<std::vector<Contact>>> contacts_of_pairs(const PairSource& source,
                                                              const ContactOptions& options) {
  if (std::isinf(checked_reach(options.margin, "the margin")))
    throw Error(ErrorCode::invalid_argument, "the margin is not finite");
  return answered_pairs(
      source, source.within(options.margin),
      [&](const BodyView& a, const BodyView& b) { return padded_contacts(a, b, options); });
}

}  // namespace graze::detail
