#pragma once

#include <urdf_model/model.h>

#include <memory>
#include <string>

namespace graze::detail {

/// urdfdom's reading of a text. It reports faults only to a log, and skips the shapes that follow
/// one. So the log is caught, and any error in it is thrown as an `Error`.
std::shared_ptr<urdf::ModelInterface> urdf_model_of(const std::string& text);

}  // namespace graze::detail
