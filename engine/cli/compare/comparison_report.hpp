#pragma once

// A comparison as text, JSON and CSV.

#include <string>

#include "common/json.hpp"
#include "common/output.hpp"
#include "compare/comparison.hpp"

namespace graze::cli {

Table summary_table(const Comparison& comparison);
Table sweep_table(const Comparison& comparison);

/// What was measured, in a sentence.
std::string describe_method(const Comparison& comparison);

/// Which kind of tree was faster, in a sentence.
std::string describe_winner(const Comparison& comparison);

void print_comparison(const Comparison& comparison);
Json comparison_json(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);

}  // namespace graze::cli
