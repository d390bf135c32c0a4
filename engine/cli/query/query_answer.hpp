#pragma once

#include <string>

#include "graze/query_file.hpp"
#include "query/line_reader.hpp"

namespace graze::cli {

struct Answer {
  std::string text;     ///< One line of JSON, without its end.
  std::string error{};  ///< The message in it, if it is an error.
};

/// Runs the query on one line. Any fault becomes the answer.
Answer answer_line(const Line& line, const QueryReader& queries);

}  // namespace graze::cli
