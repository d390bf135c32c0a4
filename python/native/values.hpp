#pragma once

// Python's numbers, texts and arrays, read and written without regard to what they stand for.

#include <nanobind/nanobind.h>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "graze/error.hpp"
#include "graze/pose.hpp"

namespace graze::python {

namespace nb = nanobind;

/// Where a value came from, such as `bodies[2].pose`. It is spelled out only for an error.
struct Name {
  const char* field = nullptr;  // Null for an item of a list.
  const Name* parent = nullptr;
  std::size_t index = 0;

  Name operator[](std::size_t item) const { return {nullptr, this, item}; }
  std::string text() const;
};

[[noreturn]] void refuse(const Name& name, const std::string& cause,
                         ErrorCode code = ErrorCode::invalid_argument);
/// Raises `TypeError`.
[[noreturn]] void refuse_type(const Name& name, const char* expected, nb::handle given);

/// Takes over a new reference from Python's C interface, or raises what that call set.
nb::object checked(PyObject* result);
/// A name of the package `graze`, which is kept until the process ends.
nb::handle package_name(const char* name, const char* module = "graze");

bool read_bool(nb::handle value, const Name& name);
double read_number(nb::handle value, const Name& name);
unsigned long long read_whole(nb::handle value, const Name& name, unsigned long long most);
/// Bytes that are not UTF-8 pass both ways as surrogates, as they do in Python's file names.
std::string read_text(nb::handle value, const Name& name);
nb::object write_text(std::string_view text);
std::string read_path(nb::handle value, const Name& name);
/// A copy, which no other thread can change while it is read.
nb::object read_items(nb::handle value, const Name& name);

/// Anything that NumPy can turn into an array of doubles. One that already is one is not copied.
class Numbers {
 public:
  Numbers(nb::handle value, const Name& name);
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;
  ~Numbers() { PyBuffer_Release(&view_); }

  using Shape = std::initializer_list<std::size_t>;
  enum class Count { one, many, either };

  /// Checks that this is one item of the given shape, or a list of them, and says how many.
  std::size_t count(Shape item, Count allowed) const;
  std::span<const double> values() const {
    return {static_cast<const double*>(view_.buf), static_cast<std::size_t>(view_.len) / 8};
  }
  std::size_t dimensions() const { return static_cast<std::size_t>(view_.ndim); }
  std::size_t extent(std::size_t axis) const { return static_cast<std::size_t>(view_.shape[axis]); }
  bool is_single(Shape item) const { return dimensions() == item.size() && view_.len != 0; }

  void refuse_nan() const;
  void require_finite() const;
  void require_whole(double least, double most, ErrorCode code) const;

 private:
  [[noreturn]] void refuse_entry(std::size_t place, const std::string& cause, ErrorCode code) const;

  Py_buffer view_{};
  const Name& name_;
};

/// From 16 numbers, row by row. It is checked here so that an error can name the argument.
Pose read_pose(const double* rows, const Name& name);
void write_pose(const StoredPose& pose, double* rows);

/// A new NumPy array with a copy of the data.
nb::object write_array(const void* data, Numbers::Shape shape, const char* type = "float64");

}  // namespace graze::python
