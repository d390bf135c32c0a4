#include "io/mesh/gltf/gltf_buffers.hpp"

#include <array>
#include <cstdint>
#include <utility>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/file_bytes.hpp"
#include "io/mesh/gltf/compression.hpp"

namespace graze::detail::gltf {
namespace {

std::string data_uri_bytes(std::string_view uri) {
  constexpr std::string_view mark = ";base64,";
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t start = uri.find(mark);
  if (start == std::string_view::npos) refuse("a buffer's data is not in base64");
  std::array<int, 256> values;
  values.fill(-1);
  for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(digits[i])] = i;

  std::string bytes;
  bytes.reserve(uri.size() / 4 * 3);
  std::uint32_t bits = 0;
  int bit_count = 0;
  uri.remove_prefix(start + mark.size());
  for (const unsigned char digit : uri.substr(0, uri.find('='))) {
    // Some encoders break their output into lines.
    if (digit == '\n' || digit == '\r') continue;
    if (values[digit] < 0) refuse("a buffer's data is not in base64");
    bits = bits << 6 | values[digit];
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

/// Any number of buffers may name one file, in different ways, so the path is made canonical.
std::filesystem::path buffer_path(std::string_view uri, const std::filesystem::path& folder) {
  const std::filesystem::path path = percent_decoded(uri);
  if (folder.empty() || path.is_absolute() || uri.find(':') != std::string_view::npos) {
    refuse("only relative paths are read, never a URL or an absolute path", ErrorCode::unsupported);
  }
  std::error_code fault;
  const std::filesystem::path plain = canonical(folder / path, fault);
  return fault ? folder / path : plain;
}

}  // namespace

Buffers::Buffers(const json& document, std::string_view binary_chunk, std::filesystem::path folder)
    : document_(document),
      binary_chunk_(binary_chunk),
      folder_(std::move(folder)),
      fetched_(binary_chunk.size()) {}

std::string_view Buffers::bytes_of(const json& view) {
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    const json& compression = extension_of(view, name);
    if (!compression.is_null()) return decompress(compression);
  }
  return range_of(view);
}

std::string_view Buffers::range_of(const json& range) {
  const json& buffer = item_of(document_, "buffers", required_in(range, "buffer"));
  const std::string_view bytes = buffer_bytes(buffer);
  const std::size_t buffer_length = size_in(buffer, "byteLength");
  check_count(static_cast<std::int64_t>(buffer_length), "bytes in a buffer", 1, bytes.size());
  const std::size_t offset = size_in(range, "byteOffset"), length = size_in(range, "byteLength");
  if (offset + length > buffer_length) refuse("a buffer view reaches past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string_view Buffers::buffer_bytes(const json& buffer) {
  const std::string_view uri = text_in(buffer, "uri");
  if (uri.empty()) return binary_chunk_;
  if (uri.starts_with("data:")) {
    const auto [entry, is_new] = decoded_.try_emplace(&buffer);
    if (is_new) fetched_ += (entry->second = data_uri_bytes(uri)).size();
    return entry->second;
  }
  return with_place([&] { return "buffer " + excerpt(uri, 100); },
                    [&]() -> std::string_view {
                      const std::filesystem::path path = buffer_path(uri, folder_);
                      const auto [entry, is_new] = files_.try_emplace(path.string());
                      if (is_new) fetched_ += (entry->second = file_bytes(path)).size();
                      return entry->second;
                    });
}

std::string_view Buffers::decompress(const json& compression) {
  const auto [entry, is_new] = decoded_.try_emplace(&compression);
  if (!is_new) return entry->second;
  const std::string_view bytes = range_of(compression);
  const MeshoptLayout layout{text_in(compression, "mode"), text_in(compression, "filter"),
                             size_in(compression, "count"), size_in(compression, "byteStride")};
  // The codec's best case is 2 bits for a block of 256 equal bytes.
  constexpr std::size_t best_ratio = 1024;
  if (layout.count * layout.stride > best_ratio * fetched_ - decompressed_) {
    refuse("the count of a meshopt view is more than its data could hold");
  }
  decompressed_ += (entry->second = decode_meshopt(bytes, layout)).size();
  return entry->second;
}

}  // namespace graze::detail::gltf
