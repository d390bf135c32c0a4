#pragma once

// `read` and `write` take each of the engine's value types from and to Python.

#include <algorithm>
#include <array>
#include <concepts>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "graze/shape.hpp"
#include "threads.hpp"
#include "values.hpp"

namespace graze::python {

template <class T>
struct Convert;

template <class T>
T read(nb::handle value, const Name& name) {
  return Convert<T>::read(value, name);
}

template <class T>
nb::object write(const T& value) {
  return Convert<T>::write(value);
}

template <>
struct Convert<bool> {
  static bool read(nb::handle value, const Name& name) { return read_bool(value, name); }
  static nb::object write(bool value) { return nb::bool_(value); }
};

template <>
struct Convert<double> {
  static double read(nb::handle value, const Name& name) { return read_number(value, name); }
  static nb::object write(double value) { return nb::float_(value); }
};

template <std::integral T>
struct Convert<T> {
  static T read(nb::handle value, const Name& name) {
    return static_cast<T>(read_whole(value, name, std::numeric_limits<T>::max()));
  }
  static nb::object write(T value) { return nb::int_(value); }
};

template <>
struct Convert<std::string> {
  static std::string read(nb::handle value, const Name& name) { return read_text(value, name); }
  static nb::object write(const std::string& value) { return write_text(value); }
};

template <>
struct Convert<std::filesystem::path> {
  static std::filesystem::path read(nb::handle value, const Name& name) {
    return read_path(value, name);
  }
  static nb::object write(const std::filesystem::path& path) {
    return checked(PyUnicode_DecodeFSDefault(path.c_str()));
  }
};

/// An enumerator is its name. `names_of` lists those of a type, in order.
template <class T>
struct Tag {};

template <class T>
requires std::is_enum_v<T>
struct Convert<T> {
  static T read(nb::handle value, const Name& name) {
    const std::string text = read_text(value, name);
    const auto names = names_of(Tag<T>());
    std::string choices;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (text == names[i]) return static_cast<T>(i);
      choices += std::string(i == 0 ? "'" : ", '") + names[i] + "'";
    }
    refuse(name, "must be one of " + choices + ", not '" + text + "'");
  }
  static nb::object write(T value) {
    return nb::str(names_of(Tag<T>()).at(static_cast<std::size_t>(value)));
  }
};

template <class T>
struct Convert<std::optional<T>> {
  static std::optional<T> read(nb::handle value, const Name& name) {
    if (value.is_none()) return std::nullopt;
    return python::read<T>(value, name);
  }
  static nb::object write(const std::optional<T>& value) {
    return value ? python::write(*value) : nb::none();
  }
};

template <class T>
struct Convert<std::vector<T>> {
  static std::vector<T> read(nb::handle value, const Name& name) {
    std::vector<T> items;
    for (const nb::handle item : read_items(value, name))
      items.push_back(python::read<T>(item, name[items.size()]));
    return items;
  }
  static nb::object write(const std::vector<T>& items) {
    nb::list list;
    for (const T& item : items) list.append(python::write(item));
    return list;
  }
};

template <class T>
struct Convert<std::map<std::string, T>> {
  static std::map<std::string, T> read(nb::handle value, const Name& name) {
    if (!nb::hasattr(value, "items")) refuse_type(name, "a dict", value);
    std::map<std::string, T> items;
    for (const nb::handle item : read_items(value.attr("items")(), name)) {
      const std::string key = read_text(nb::object(item[0]), {"key", &name});
      items.emplace(key, python::read<T>(nb::object(item[1]), {key.c_str(), &name}));
    }
    return items;
  }
};

template <class... T>
struct Convert<std::tuple<T...>> {
  static nb::object write(const std::tuple<T...>& items) {
    return std::apply([](const T&... item) { return nb::make_tuple(python::write(item)...); },
                      items);
  }
};

template <class A, class B>
struct Convert<std::pair<A, B>> {
  static nb::object write(const std::pair<A, B>& pair) {
    return nb::make_tuple(python::write(pair.first), python::write(pair.second));
  }
};

// Arrays.

template <int Rows, int Columns, int Options>
struct Convert<Eigen::Matrix<double, Rows, Columns, Options, Rows, Columns>> {
  using Matrix = Eigen::Matrix<double, Rows, Columns, Options, Rows, Columns>;
  static Matrix read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    if (Columns == 1) numbers.count({Rows}, Numbers::Count::one);
    if (Columns != 1) numbers.count({Rows, Columns}, Numbers::Count::one);
    numbers.refuse_nan();
    Matrix matrix;
    for (int i = 0; i < Rows * Columns; ++i) matrix(i / Columns, i % Columns) = numbers.values()[i];
    return matrix;
  }
  static nb::object write(const Matrix& matrix) {
    if (Columns == 1) return write_array(matrix.data(), {Rows});
    const auto columns = static_cast<std::size_t>(matrix.cols());
    return write_array(matrix.data(), {columns, Rows}).attr("T").attr("copy")();
  }
};

template <int Rows, int Options>
struct Convert<std::vector<Eigen::Matrix<double, Rows, 1, Options, Rows, 1>>> {
  using Points = std::vector<Eigen::Matrix<double, Rows, 1, Options, Rows, 1>>;
  static Points copy(const Numbers& numbers, Numbers::Count allowed) {
    Points points(numbers.count({Rows}, allowed));
    const double* next = numbers.values().data();
    for (auto& point : points) std::copy_n(std::exchange(next, next + Rows), Rows, point.data());
    return points;
  }
  static Points read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    Points points = copy(numbers, Numbers::Count::many);
    numbers.require_finite();
    return points;
  }
  static nb::object write(const Points& points) {
    return write_array(points.data(), {points.size(), Rows});
  }
};

/// Triangles and cells.
template <std::integral T>
struct Convert<std::vector<std::array<T, 3>>> {
  static std::vector<std::array<T, 3>> read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    std::vector<std::array<T, 3>> rows(numbers.count({3}, Numbers::Count::many));
    numbers.require_whole(std::numeric_limits<T>::min(), std::numeric_limits<T>::max(),
                          std::is_signed_v<T> ? ErrorCode::invalid_shape : ErrorCode::invalid_mesh);
    for (std::size_t i = 0; i < 3 * rows.size(); ++i)
      rows[i / 3][i % 3] = static_cast<T>(numbers.values()[i]);
    return rows;
  }
  static nb::object write(const std::vector<std::array<T, 3>>& rows) {
    return write_array(rows.data(), {rows.size(), 3}, std::is_signed_v<T> ? "int32" : "uint32");
  }
};

/// One item, which serves every query of a batch, or one for each query.
template <class T>
struct Many {
  // Threads could not write to neighbouring bits of a `std::vector<bool>`.
  std::vector<std::conditional_t<std::same_as<T, bool>, char, T>> items;
  bool is_single = false;
  const char* name = "";

  const auto& operator[](std::size_t query) const { return items[is_single ? 0 : query]; }
};

template <class T>
struct Convert<Many<T>> {
  static nb::object write(const Many<T>& many) {
    return many.is_single ? python::write(many[0]) : python::write(many.items);
  }
};

/// Points from a sensor, which may be NaN, and may be the rows of an image.
struct SensedPoints : std::vector<Vec3> {};

/// Declares a conversion that convert.cpp defines.
#define GRAZE_CONVERT(...)                                       \
  template <>                                                    \
  struct Convert<__VA_ARGS__> {                                  \
    static __VA_ARGS__ read(nb::handle value, const Name& name); \
    static nb::object write(const __VA_ARGS__& value);           \
  }

GRAZE_CONVERT(Pose);
GRAZE_CONVERT(StoredPose);
GRAZE_CONVERT(std::vector<Pose>);
GRAZE_CONVERT(std::vector<StoredPose>);
GRAZE_CONVERT(std::vector<double>);
GRAZE_CONVERT(Many<bool>);
GRAZE_CONVERT(Many<double>);
GRAZE_CONVERT(Many<Pose>);
GRAZE_CONVERT(Many<Vec3>);
GRAZE_CONVERT(SensedPoints);
GRAZE_CONVERT(Shape);
GRAZE_CONVERT(TriangleMesh);

/// A Python function that the engine may call, copy and drop on any thread. `None` is an empty one.
template <class Result, class... Arguments>
struct Convert<std::function<Result(Arguments...)>> {
  static std::function<Result(Arguments...)> read(nb::handle value, const Name& name) {
    if (value.is_none()) return {};
    if (PyCallable_Check(value.ptr()) == 0) refuse_type(name, "a function", value);
    return [function = share(value), label = name.text() + "(...)"](Arguments... arguments) {
      Result result{};
      call_back([&] {
        const nb::object answer = nb::handle(function.get())(python::write(arguments)...);
        result = python::read<Result>(answer, {label.c_str()});
      });
      return result;
    };
  }
};

// Structs.

/// Visits the fields of a struct, to read them from a dict or to write them to one.
class Fields {
 public:
  /// Takes a dict or a dataclass.
  Fields(nb::handle value, const Name& name);
  Fields() = default;

  template <class T>
  void read_field(const char* key, T& field) {
    const nb::object value = take(key);
    if (value.is_valid()) field = read<T>(value, {key, name_});
  }
  template <class T>
  void write_field(const char* key, const T& field) {
    dict_[key] = write(field);
  }

  void refuse_others() const;
  /// As the package's class of this name, or with no name as a tuple.
  nb::object finish(const char* type) const;

 private:
  nb::object take(const char* key);

  nb::dict dict_;
  const Name* name_ = nullptr;
};

template <class T>
T blank_record() {
  if constexpr (std::is_default_constructible_v<T>) {
    return T{};
  } else {
    return T{Sphere(0)};
  }
}

// Applies a macro to each of up to 64 arguments.
#define GRAZE_PARENTHESES ()
#define GRAZE_RESCAN_4(...) GRAZE_RESCAN(GRAZE_RESCAN(GRAZE_RESCAN(GRAZE_RESCAN(__VA_ARGS__))))
#define GRAZE_RESCAN(...) GRAZE_SCAN(GRAZE_SCAN(GRAZE_SCAN(GRAZE_SCAN(GRAZE_SCAN(__VA_ARGS__)))))
#define GRAZE_SCAN(...) GRAZE_SAME(GRAZE_SAME(GRAZE_SAME(__VA_ARGS__)))
#define GRAZE_SAME(...) __VA_ARGS__
#define GRAZE_NEXT(macro, first, ...) \
  macro(first) __VA_OPT__(GRAZE_NEXT_AGAIN GRAZE_PARENTHESES(macro, __VA_ARGS__))
#define GRAZE_NEXT_AGAIN() GRAZE_NEXT
#define GRAZE_FOR_EACH(macro, ...) GRAZE_RESCAN_4(GRAZE_NEXT(macro, __VA_ARGS__, ))

#define GRAZE_READ_FIELD(field) fields.read_field(#field, record.field);
#define GRAZE_WRITE_FIELD(field) fields.write_field(#field, record.field);

// These are templates only so that a direction that is never used is never compiled.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
/// Converts a struct field by field. What a dict leaves out keeps the default of C++.
#define GRAZE_RECORD(Type, python_type, ...)                 \
  template <>                                                \
  struct Convert<Type> {                                     \
    template <class Record = Type>                           \
    static Record read(nb::handle value, const Name& name) { \
      Fields fields(value, name);                            \
      auto record = blank_record<Record>();                  \
      GRAZE_FOR_EACH(GRAZE_READ_FIELD, __VA_ARGS__)          \
      fields.refuse_others();                                \
      return record;                                         \
    }                                                        \
    template <class Record>                                  \
    static nb::object write(const Record& record) {          \
      Fields fields;                                         \
      GRAZE_FOR_EACH(GRAZE_WRITE_FIELD, __VA_ARGS__)         \
      return fields.finish(python_type);                     \
    }                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// The `python_type` of a struct that the package reshapes.
inline constexpr const char* as_tuple = nullptr;

/// Converts a handle, which Python can only copy, compare and hash.
template <class Handle>
struct ConvertHandle {
  static Handle read(nb::handle value, const Name& name) {
    Handle handle;
    if (!nb::try_cast(value, handle))
      refuse_type(name, nb::str(nb::type<Handle>().attr("__name__")).c_str(), value);
    return handle;
  }
  static nb::object write(const Handle& handle) { return nb::cast(handle, nb::rv_policy::copy); }

  static void bind(nb::module_& module, const char* type, const char* doc) {
    const auto same = [](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); };
    nb::class_<Handle>(module, type, doc)
        .def_prop_ro("index", &Handle::index, "Its place, which is reused after a removal.")
        .def("__hash__", &Handle::index)
        .def("__copy__", [](nb::handle self) { return nb::borrow(self); })
        .def("__deepcopy__", same)
        .def("__repr__",
             [type](const Handle& self) { return nb::str("<{} {}>").format(type, self.index()); })
        .def(
            "__eq__", [](const Handle& a, const Handle& b) { return a == b; }, nb::is_operator());
  }
};

}  // namespace graze::python
