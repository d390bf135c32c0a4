#include "io/mesh/3mf/zip_archive.hpp"

#include <array>
#include <new>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

/// No data that is deflated, as 3MF requires, grows by more than this.
constexpr std::size_t best_deflate_ratio = 1032;

[[noreturn]] void refuse_zip(zip_error_t* error) {
  if (zip_error_code_zip(error) == ZIP_ER_MEMORY) throw std::bad_alloc();
  if (zip_error_code_zip(error) == ZIP_ER_NOZIP) {
    refuse("the file is cut off, or is not a zip archive, as 3MF must be");
  }
  refuse("cannot unpack the zip archive: " + excerpt(zip_error_strerror(error), 100));
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes)
    : most_bytes_left_(best_deflate_ratio * bytes.size()) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> error_owner(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  if (source == nullptr) refuse_zip(&error);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (archive_) return;
  zip_source_free(source);
  refuse_zip(&error);
}

std::optional<std::string> ZipArchive::read(const std::string& name) {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index < 0) return std::nullopt;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!file) refuse_zip(zip_get_error(archive_.get()));
  // The entry's stated size is not trusted. libzip checks its checksum on reaching the end.
  std::string content;
  std::array<char, 1 << 14> block;
  while (const zip_int64_t size = zip_fread(file.get(), block.data(), block.size())) {
    if (size < 0) refuse_zip(zip_file_get_error(file.get()));
    if (static_cast<std::size_t>(size) > most_bytes_left_) {
      refuse("the zip archive unpacks to over 1032 times its size", ErrorCode::limit_exceeded);
    }
    most_bytes_left_ -= size;
    content.append(block.data(), size);
  }
  return content;
}

}  // namespace graze::detail
