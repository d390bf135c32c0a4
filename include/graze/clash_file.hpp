#pragma once

// The file of accepted clashes that docs/clash.md describes. Link the target graze::io.

#include <filesystem>
#include <string>
#include <vector>

#include "graze/assembly.hpp"

namespace graze {

/// Two parts that are meant to clash.
struct AcceptedClash {
  std::string a, b;            ///< Their names, in either order.
  ClashAllowance allowance{};  ///< What the file gives of the verdict and the lengths.
};

/// Reads the `pairs` of a report from `graze clash --json`, or of a file in that form. Those that
/// only touch are left out. Throws `Error` with the file's name, the path of the key and the cause.
std::vector<AcceptedClash> load_accepted_clashes(const std::filesystem::path& path);

}  // namespace graze
