#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <vector>

namespace graze::python {
namespace {

/// Rounding to floats, or inverting a matrix, leaves less than this. The engine allows the same.
constexpr double pose_tolerance = 1e-5;

std::string number_text(double number) {
  std::ostringstream text;
  text.precision(12);
  text << number;
  return std::isnan(number) ? "NaN" : text.str();
}

bool views_doubles(nb::handle value, Py_buffer& view) {
  if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return false;
  }
  if (std::strcmp(view.format, "d") == 0 &&
      reinterpret_cast<std::uintptr_t>(view.buf) % alignof(double) == 0)
    return true;
  PyBuffer_Release(&view);
  return false;
}

std::string subscript(std::size_t index) {
  return std::string("[").append(std::to_string(index)).append("]");
}

/// As NumPy prints a shape.
std::string shape_text(const std::vector<std::string>& extents) {
  std::string text(1, '(');
  for (const std::string& extent : extents) text.append(text.size() > 1 ? ", " : "").append(extent);
  return text.append(extents.size() == 1 ? ",)" : ")");
}

std::string bytes_of(const nb::object& bytes) {
  return {PyBytes_AsString(bytes.ptr()), static_cast<std::size_t>(PyBytes_Size(bytes.ptr()))};
}

}  // namespace

std::string Name::text() const {
  // The keyword arguments of a call arrive as one nameless record.
  const std::string before = parent != nullptr ? parent->text() : "";
  if (field == nullptr) return before + subscript(index);
  if (std::strcmp(field, "**") == 0) return "";
  return before.empty() ? field : before + "." + field;
}

void refuse(const Name& name, const std::string& cause, ErrorCode code) {
  throw Error(code, name.text() + " " + cause);
}

void refuse_type(const Name& name, const char* expected, nb::handle given) {
  PyErr_Clear();
  const std::string type = nb::str(given.type().attr("__name__")).c_str();
  throw nb::type_error((name.text() + " must be " + expected + ", not " + type).c_str());
}

nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::handle package_name(const char* name, const char* module) {
  return nb::object(nb::module_::import_(module).attr(name)).release();
}

bool read_bool(nb::handle value, const Name& name) {
  if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
  if (PyNumber_Check(value.ptr()) == 0) refuse_type(name, "a bool", value);
  const int truth = PyObject_IsTrue(value.ptr());
  if (truth < 0) refuse_type(name, "a bool", value);
  return truth != 0;
}

double read_number(nb::handle value, const Name& name) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) refuse_type(name, "a number", value);
  if (std::isnan(number)) refuse(name, "is NaN");
  return number;
}

unsigned long long read_whole(nb::handle value, const Name& name, unsigned long long most) {
  const nb::object whole = nb::steal(PyNumber_Index(value.ptr()));
  if (!whole.is_valid()) refuse_type(name, "an int", value);
  const unsigned long long number = PyLong_AsUnsignedLongLong(whole.ptr());
  if (PyErr_Occurred() == nullptr && number <= most) return number;
  PyErr_Clear();
  if (whole < nb::int_(0))
    refuse(name, std::string("must be at least 0, not ") + nb::str(whole).c_str());
  refuse(name, "must be from 0 to " + std::to_string(most) + ", not " + nb::str(whole).c_str());
}

std::string read_text(nb::handle value, const Name& name) {
  if (!PyUnicode_Check(value.ptr())) refuse_type(name, "a str", value);
  return bytes_of(checked(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape")));
}

nb::object write_text(std::string_view text) {
  return checked(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

std::string read_path(nb::handle value, const Name& name) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), static_cast<void*>(&bytes)) == 0)
    refuse_type(name, "a path with no null character", value);
  return bytes_of(nb::steal(bytes));
}

nb::object read_items(nb::handle value, const Name& name) {
  const nb::object iterator = nb::steal(PyObject_GetIter(value.ptr()));
  if (!iterator.is_valid() || PyUnicode_Check(value.ptr())) refuse_type(name, "a list", value);
  return checked(PySequence_Tuple(iterator.ptr()));
}

Numbers::Numbers(nb::handle value, const Name& name) : name_(name) {
  // A subclass may mean more than its buffer shows, as a masked array does.
  static nb::handle plain_array;
  if (!plain_array.is_valid()) plain_array = package_name("ndarray", "numpy");
  if (value.type().is(plain_array) && views_doubles(value, view_)) return;
  const nb::object convert = nb::steal(package_name("as_floats", "graze._base"));
  if (!views_doubles(convert(value, write_text(name.text())), view_))
    refuse_type(name, "an array of numbers", value);
}

std::size_t Numbers::count(Shape item, Count allowed) const {
  const auto fits_after = [&](std::size_t skipped) {
    if (dimensions() != item.size() + skipped) return false;
    return std::ranges::all_of(item, [&](std::size_t size) { return extent(skipped++) == size; });
  };
  if (allowed != Count::many && fits_after(0)) return 1;
  if (allowed != Count::one && (fits_after(1) || (dimensions() == 1 && extent(0) == 0)))
    return extent(0);

  std::vector<std::string> one;
  std::vector<std::string> many{"N"};
  std::vector<std::string> given(dimensions());
  for (const std::size_t size : item) many.push_back(one.emplace_back(std::to_string(size)));
  for (std::size_t i = 0; i < given.size(); ++i) given[i] = std::to_string(extent(i));
  std::string cause = "must have the shape ";
  cause += shape_text(allowed == Count::many ? many : one);
  if (allowed == Count::either) cause.append(" or ").append(shape_text(many));
  refuse(name_, cause.append(", not ").append(shape_text(given)));
}

void Numbers::refuse_entry(std::size_t place, const std::string& cause, ErrorCode code) const {
  const std::string number = number_text(values()[place]);
  std::string indices;
  for (std::size_t axis = dimensions(); axis-- > 0; place /= extent(axis))
    indices = subscript(place % extent(axis)).append(indices);
  throw Error(code, name_.text() + indices + " is " + number + cause);
}

void Numbers::refuse_nan() const {
  for (std::size_t i = 0; i < values().size(); ++i) {
    if (std::isnan(values()[i])) refuse_entry(i, "", ErrorCode::invalid_argument);
  }
}

void Numbers::require_finite() const {
  for (std::size_t i = 0; i < values().size(); ++i) {
    if (!(std::abs(values()[i]) <= max_coordinate))
      refuse_entry(i, ", not a number from -1e60 to 1e60", ErrorCode::invalid_argument);
  }
}

void Numbers::require_whole(double least, double most, ErrorCode code) const {
  for (std::size_t i = 0; i < values().size(); ++i) {
    const double value = values()[i];
    if (value >= least && value <= most && value == std::floor(value)) continue;
    refuse_entry(i, ", not a whole number from " + number_text(least) + " to " + number_text(most),
                 code);
  }
}

Pose read_pose(const double* rows, const Name& name) {
  constexpr ErrorCode code = ErrorCode::invalid_pose;
  Pose pose;
  pose.matrix() = Eigen::Map<const Eigen::Matrix<double, 4, 4, Eigen::RowMajor>>(rows);
  if (!(pose.matrix().cwiseAbs().sum() <= max_coordinate)) {
    if (pose.matrix().hasNaN()) refuse(name, "holds a NaN", code);
    if (pose.matrix().cwiseAbs().maxCoeff() > max_coordinate)
      refuse(name, "holds a number beyond 1e60", code);
  }
  if (std::abs(rows[12]) + std::abs(rows[13]) + std::abs(rows[14]) + std::abs(rows[15] - 1) >
      pose_tolerance)
    refuse(name, "must end in the row [0, 0, 0, 1], with the position in its last column", code);
  pose.makeAffine();
  const Eigen::Matrix3d turn = pose.linear();
  const double error =
      (turn.transpose() * turn - Eigen::Matrix3d::Identity()).cwiseAbs().maxCoeff();
  if (error > pose_tolerance) {
    std::string cause = "is not rigid: R'R - I reaches ";
    cause.append(number_text(error)).append(", and may reach 1e-5. ");
    refuse(name, cause.append("Put a scale into the shape, or give the rotation more digits"),
           code);
  }
  if (turn.determinant() < 0) refuse(name, "is not rigid: it mirrors", code);
  return pose;
}

void write_pose(const StoredPose& pose, double* rows) {
  for (int i = 0; i < 16; ++i) rows[i] = pose.matrix()(i / 4, i % 4);
}

nb::object write_array(const void* data, Numbers::Shape shape, const char* type) {
  static nb::handle empty;
  if (!empty.is_valid()) empty = package_name("empty", "numpy");
  nb::list extents;
  for (const std::size_t extent : shape) extents.append(extent);
  nb::object array = std::strcmp(type, "float64") == 0 ? empty(extents) : empty(extents, type);
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_WRITABLE) != 0) throw nb::python_error();
  if (view.len > 0) std::memcpy(view.buf, data, static_cast<std::size_t>(view.len));
  PyBuffer_Release(&view);
  return array;
}

}  // namespace graze::python
