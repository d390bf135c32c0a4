#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "io/mesh/gltf/gltf_document.hpp"

namespace graze::detail::gltf {

/// The bytes of a file's buffer views. Each is fetched or decompressed once, when it is first asked
/// for, so a buffer that holds only images or animations is never opened.
class Buffers {
 public:
  /// Separate buffers are sought from `folder`. If it is empty, no file is opened.
  Buffers(const json& document, std::string_view binary_chunk, std::filesystem::path folder);

  /// The bytes last as long as this object.
  std::string_view bytes_of(const json& view);

  /// How many bytes have been fetched or decompressed so far.
  std::size_t size() const { return fetched_ + decompressed_; }

 private:
  std::string_view range_of(const json& range);
  std::string_view buffer_bytes(const json& buffer);
  std::string_view decompress(const json& compression);

  const json& document_;
  std::string_view binary_chunk_;
  std::filesystem::path folder_;
  std::map<const json*, std::string> decoded_;  // Data URIs, and views that were compressed.
  std::map<std::string, std::string> files_;
  std::size_t fetched_;
  std::size_t decompressed_ = 0;
};

}  // namespace graze::detail::gltf
