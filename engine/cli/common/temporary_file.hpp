#pragma once

#include <atomic>
#include <filesystem>
#include <string>

namespace graze::cli {

/// A new, hidden file. Unless it is renamed, it is removed by its destructor, or by a signal that
/// ends the program, such as Ctrl-C. Its functions throw `std::system_error`.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::filesystem::path& folder);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  /// The caller closes it.
  int descriptor() const { return descriptor_; }

  void rename_to(const std::filesystem::path& path);

 private:
  std::string path_;
  // Where the signal handler finds the path; null once renamed.
  std::atomic<const char*>* listing_;
  int descriptor_;
};

/// For an exit that runs no destructors. A signal handler may call it.
void remove_temporary_files() noexcept;

}  // namespace graze::cli
