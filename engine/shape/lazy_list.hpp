#pragma once

#include <cstddef>
#include <vector>

#include "base/lazy.hpp"

namespace graze::detail {

template <class Element>
struct LazyList : Lazy<std::vector<Element>> {
  std::size_t heap_bytes() const {
    const auto* elements = this->if_made();
    return elements != nullptr ? elements->capacity() * sizeof(Element) : 0;
  }
};

}  // namespace graze::detail
