#pragma once

#include <string_view>

namespace graze {

/// The library's version, as "major.minor.patch".
std::string_view version();

/// The vector instructions that queries use on this processor, such as "AVX2" or "NEON".
std::string_view vector_target();

}  // namespace graze
