#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/temporary_file.hpp"

namespace graze::cli {

/// Throws if one of the outputs has no folder to go in, or would replace an input or another
/// output. Commands call it before they start work. Empty outputs were not asked for.
void check_output_paths(std::initializer_list<std::string> outputs,
                        const std::vector<std::string>& inputs);

/// Replaces a file in one step, at `commit`. Until then a failure or a signal leaves any earlier
/// file as it was. A pipe, a device or standard output is written to directly. Errors name the
/// path.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view content);
  void commit();

 private:
  void open_replacement(unsigned mode);

  std::string path_;
  std::optional<TemporaryFile> replacement_;
  int descriptor_ = -1;  // Negative for standard output.
};

/// A whole `OutputFile` at once.
void write_file(const std::string& path, std::string_view content);

}  // namespace graze::cli
