#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "base/parallel.hpp"
#include "graze/error.hpp"

namespace graze::detail {

inline std::string element_name(const std::string& list, std::size_t index) {
  return list + "[" + std::to_string(index) + "]";
}

/// The results of `query(i)`, in order, from TBB's threads. After an error, `check(i)` is called
/// for each input in turn, so the message names the first bad one whichever thread failed first.
template <class Result, class Query, class Check>
std::vector<Result> run_queries(std::size_t count, const Query& query, const Check& check) {
  // Few enough that slow queries are shared out, and enough to pay for a task with quick ones.
  constexpr std::size_t grain = 4;
  // Threads cannot share the words of a vector of bits.
  constexpr bool is_yes_no = std::is_same_v<Result, bool>;
  std::vector<std::conditional_t<is_yes_no, char, Result>> results(count);
  try {
    for_each_index(count, grain, [&](std::size_t i) { results[i] = query(i); });
  } catch (const Error&) {
    for (std::size_t i = 0; i < count; ++i) check(i);
    throw;
  }
  if constexpr (is_yes_no) {
    return {results.begin(), results.end()};
  } else {
    return results;
  }
}

}  // namespace graze::detail
