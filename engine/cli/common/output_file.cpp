#include "common/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "common/output.hpp"
#include "graze/error.hpp"

namespace graze::cli {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result check_call(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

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

[[noreturn]] void throw_cannot_write(const std::string& path, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, "cannot write " + path + ": " + cause);
}

template <class Action>
void naming_file(const std::string& path, Action action) {
  try {
    action();
  } catch (const std::system_error& error) {
    throw_cannot_write(path, error.code().message());
  }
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

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  naming_file(path_, [this] {
    struct stat file {};
    if (stat(path_.c_str(), &file) != 0) {
      open_replacement(new_file_mode());
    } else if (is_standard_output(file)) {
      return;
    } else if (S_ISREG(file.st_mode)) {
      check_call(access(path_.c_str(), W_OK));
      open_replacement(file.st_mode & 0777);
    } else {
      descriptor_ = check_call(open(path_.c_str(), O_WRONLY));
    }
  });
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::open_replacement(unsigned mode) {
  descriptor_ = replacement_.emplace(final_path(path_).parent_path()).descriptor();
  // Some file systems keep no modes, which is no reason to fail.
  fchmod(descriptor_, mode);
}

void OutputFile::write(std::string_view content) {
  naming_file(path_, [&] {
    if (descriptor_ < 0) return print(content);
    while (!content.empty()) {
      content.remove_prefix(check_call(::write(descriptor_, content.data(), content.size())));
    }
  });
}

void OutputFile::commit() {
  if (!replacement_) return;
  naming_file(path_, [this] {
    check_call(fsync(descriptor_));
    replacement_->rename_to(final_path(path_));
  });
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace graze::cli
