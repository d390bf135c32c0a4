#include "io/scene/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_to_write(int fault) {
  refuse(std::generic_category().message(fault), ErrorCode::unwritable_file);
}

/// The end of a chain of links, which need not exist yet.
std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::error_code is_no_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, is_no_link);
    if (is_no_link) return path;
    path = path.parent_path() / next;
  }
  refuse_to_write(ELOOP);
}

/// Returns 0, or the `errno` of the call that failed.
int write_to_disk(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = ::write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) content.remove_prefix(count);
  }
  return ::fsync(descriptor) == 0 ? 0 : errno;
}

}  // namespace

void replace_file(const std::filesystem::path& path, std::string_view content) {
  struct stat earlier {};
  const bool exists = ::stat(path.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) {
    refuse("it is not a regular file", ErrorCode::unwritable_file);
  }
  if (exists && ::access(path.c_str(), W_OK) != 0) refuse_to_write(errno);
  const std::filesystem::path target = link_target(path);

  // mkstemp would ignore the umask, which a library cannot read without changing it.
  std::filesystem::path draft;
  int descriptor = -1;
  for (unsigned number = 0; descriptor < 0; ++number) {
    draft = target.parent_path() /
            (".graze-" + std::to_string(::getpid()) + "-" + std::to_string(number));
    descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno != EEXIST) refuse_to_write(errno);
  }
  // Some file systems keep no permissions, which is no reason to fail.
  if (exists) ::fchmod(descriptor, earlier.st_mode & 0777);

  int fault = write_to_disk(descriptor, content);
  if (::close(descriptor) != 0 && fault == 0) fault = errno;
  if (fault == 0 && ::rename(draft.c_str(), target.c_str()) != 0) fault = errno;
  if (fault == 0) return;
  ::unlink(draft.c_str());
  refuse_to_write(fault);
}

}  // namespace graze::detail
