#pragma once

#include <string>
#include <vector>

namespace graze::bench {

using Cells = std::vector<std::string>;

/// A table whose first row is its heading, padded so that it also reads well in a terminal.
std::string markdown_table(const std::vector<Cells>& rows);

/// At least three significant digits, with no exponent, and commas between thousands.
std::string rounded(double value);

/// A whole number, with commas between thousands.
std::string grouped(double value);

/// The processor's name, as the system gives it.
std::string processor_name();

}  // namespace graze::bench
