#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "graze/error.hpp"
#include "output.hpp"

namespace graze::cli {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result check_call(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(check_call(descriptor)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  void write_all(std::string_view content) const {
    while (!content.empty()) {
      content.remove_prefix(check_call(write(descriptor_, content.data(), content.size())));
    }
  }

 private:
  int descriptor_;
};

/// Where a write to `path` lands, even through a link to a file that is not there yet.
fs::path final_path(const fs::path& path) {
  fs::path resolved = fs::weakly_canonical(fs::absolute(path));
  if (!fs::is_symlink(resolved)) return resolved;
  return final_path(resolved.parent_path() / fs::read_symlink(resolved));
}

bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
         output.st_ino == file.st_ino;
}

mode_t new_file_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

void replace_file(const fs::path& path, std::string_view content, mode_t mode) {
  std::string temporary = path.parent_path() / ".graze-XXXXXX";
  const OpenFile file(mkstemp(temporary.data()));
  try {
    // Some file systems keep no modes, which is no reason to fail.
    fchmod(file.descriptor(), mode);
    file.write_all(content);
    check_call(fsync(file.descriptor()));
    fs::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

void write_by_kind(const std::string& path, std::string_view content) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) {
    replace_file(final_path(path), content, new_file_mode());
  } else if (is_standard_output(file)) {
    print(content);
  } else if (S_ISREG(file.st_mode)) {
    check_call(access(path.c_str(), W_OK));
    replace_file(final_path(path), content, file.st_mode & 0777);
  } else {
    OpenFile(open(path.c_str(), O_WRONLY)).write_all(content);
  }
}

[[noreturn]] void throw_cannot_write(const std::string& path, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, "cannot write " + path + ": " + cause);
}

}  // namespace

void check_output_paths(std::initializer_list<std::string> outputs,
                        const std::vector<std::string>& inputs) {
  std::vector<std::string> taken(inputs);
  for (const std::string& output : outputs) {
    std::error_code ignored;
    if (output.empty() || fs::is_other(output, ignored)) continue;
    if (fs::is_directory(output, ignored)) throw_cannot_write(output, "it is a folder");
    try {
      const fs::path path = final_path(output);
      if (!fs::is_directory(path.parent_path())) throw_cannot_write(output, "no such folder");
      for (const std::string& other : taken) {
        if (other == output ||
            fs::weakly_canonical(fs::absolute(other, ignored), ignored) == path) {
          throw_cannot_write(output, "the command also uses that file for something else");
        }
      }
    } catch (const std::system_error& error) {
      throw_cannot_write(output, error.code().message());
    }
    taken.push_back(output);
  }
}

void write_file(const std::string& path, std::string_view content) {
  try {
    write_by_kind(path, content);
  } catch (const std::system_error& error) {
    throw_cannot_write(path, error.code().message());
  }
}

}  // namespace graze::cli
