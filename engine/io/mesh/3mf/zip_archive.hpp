#pragma once

#include <zip.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace graze::detail {

/// A zip archive in memory, read by libzip.
class ZipArchive {
 public:
  /// The `bytes` must outlive this.
  explicit ZipArchive(std::string_view bytes);

  /// The content of the entry with that name, in any case, or nothing if there is none.
  std::optional<std::string> read(const std::string& name);

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  std::size_t most_bytes_left_;
};

}  // namespace graze::detail
