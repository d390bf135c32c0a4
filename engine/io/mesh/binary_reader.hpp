#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "base/point.hpp"
#include "io/faults.hpp"

namespace graze::detail {

/// Takes numbers from a file's bytes, and refuses to pass their end.
class BinaryReader {
 public:
  BinaryReader(std::string_view bytes, std::size_t start, std::endian order)
      : size_(bytes.size()), rest_(bytes.substr(start)), order_(order) {}

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse("the file is cut off");
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes;
    std::memcpy(bytes.data(), take(bytes.size()).data(), bytes.size());
    if (order_ != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<Number>(bytes);
  }

  Point float_point() { return {read<float>(), read<float>(), read<float>()}; }

  std::string_view rest() const { return rest_; }
  std::string place() const { return "byte " + std::to_string(size_ - rest_.size()); }

 private:
  std::size_t size_;
  std::string_view rest_;
  std::endian order_;
};

}  // namespace graze::detail
