#pragma once

#include <cstddef>

namespace graze::test {

/// How often this thread has called `new`. The program must list support/allocations.cpp.
std::size_t allocation_count();

}  // namespace graze::test
