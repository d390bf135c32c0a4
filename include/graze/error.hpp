#pragma once

#include <stdexcept>
#include <string>

namespace graze {

/// The kind of fault behind an `Error`. Later releases may add codes at the end.
enum class ErrorCode {
  invalid_argument,  ///< A value outside its stated range.
  invalid_mesh,      ///< No triangles, a vertex that is not finite, or an index out of range.
  invalid_pose,      ///< A pose that is not finite, or whose matrix is not a rotation.
  invalid_shape,     ///< A size, scale or limit that is negative, reversed or not finite.
  unreadable_file,   ///< A file that is missing or cannot be read.
  malformed_file,    ///< A file whose content breaks its format, or holds no faces.
  unsupported,       ///< Sound input that Graze cannot handle, such as a format it lacks.
  limit_exceeded,    ///< Input beyond one of the stated limits.
  unwritable_file,   ///< A file that cannot be written.
};

/// What Graze throws on bad input. `what()` names the thing at fault and the cause.
class Error : public std::runtime_error {
 public:
  /// `message` becomes `what()`.
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// The kind of fault, for a program to act on.
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace graze
