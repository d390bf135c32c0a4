#include "io/file_bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_to_read(const std::string& cause) {
  refuse("cannot read the file: " + cause, ErrorCode::unreadable_file);
}

}  // namespace

std::size_t regular_file_size(const std::filesystem::path& path) {
  std::error_code fault;
  const std::filesystem::file_status status = std::filesystem::status(path, fault);
  if (fault) refuse_to_read(fault.message());
  if (is_directory(status)) refuse_to_read("it is a directory");
  if (!is_regular_file(status)) refuse_to_read("it is not a regular file");
  const std::size_t size = file_size(path, fault);
  if (fault) refuse_to_read(fault.message());
  return size;
}

std::string file_bytes(const std::filesystem::path& path, std::size_t most) {
  const std::size_t size = std::min(regular_file_size(path), most);
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_to_read(std::generic_category().message(errno));
  std::string bytes(size, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse_to_read("it ended before its stated size");
  }
  return bytes;
}

}  // namespace graze::detail
