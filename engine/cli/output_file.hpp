#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace graze::cli {

/// Throws if one of the outputs has no folder to go in, or would replace an input or another
/// output. Commands call it before they start work. Empty outputs were not asked for.
void check_output_paths(std::initializer_list<std::string> outputs,
                        const std::vector<std::string>& inputs);

/// Replaces a file in one step, or throws and leaves any earlier file as it was. A pipe, a device
/// or standard output is written to directly.
void write_file(const std::string& path, std::string_view content);

}  // namespace graze::cli
