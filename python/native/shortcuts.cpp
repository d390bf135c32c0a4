// A query on two spheres takes far less time than reading its arguments in the general way. So the
// commonest call, with two shapes, two plain poses and no keyword, goes straight to the engine.
// Any other call, and any that fails, is handed to the package's own function.

#include <algorithm>
#include <cstring>
#include <string>

#include "results.hpp"

namespace graze::python {
namespace {

/// The start of NumPy's `PyArrayObject`, whose layout every compiled extension relies on.
struct ArrayHead {
  PyObject base;
  const double* data;
  int dimensions;
  const Py_ssize_t* shape;
  const Py_ssize_t* strides;
  PyObject* owner;
  PyObject* dtype;
};

/// An entry of a Python class's `__slots__`, reached without a look-up by name.
class Slot {
 public:
  Slot(nb::handle type, const char* name)
      : descriptor_(nb::object(type.attr(name)).release().ptr()),
        get_(reinterpret_cast<descrgetfunc>(PyType_GetSlot(Py_TYPE(descriptor_), Py_tp_descr_get))),
        set_(
            reinterpret_cast<descrsetfunc>(PyType_GetSlot(Py_TYPE(descriptor_), Py_tp_descr_set))) {
  }

  /// Invalid if the object is of another class, or the slot is empty.
  nb::object get(PyObject* object) const {
    PyObject* value = get_(descriptor_, object, nullptr);
    if (value == nullptr) PyErr_Clear();
    return nb::steal(value);
  }
  void set(nb::handle object, nb::handle value) const {
    if (set_(descriptor_, object.ptr(), value.ptr()) != 0) throw nb::python_error();
  }

 private:
  PyObject* descriptor_;
  descrgetfunc get_;
  descrsetfunc set_;
};

/// It is made once the package has defined these classes, and lasts until the process ends.
struct Classes {
  nb::handle array = package_name("ndarray", "numpy");
  nb::handle doubles = nb::object(package_name("dtype", "numpy")("float64")).release();
  nb::handle native = nb::type<Native>();
  nb::handle separation = package_name("Separation", "graze._results");
  Slot shape_native{package_name("Shape", "graze._shapes"), "_native"};
  Slot distance{separation, "distance"};

  /// The last results and their bytes. One that nobody else holds is filled again, as Python's own
  /// `zip` does with its tuple. There are two, since a loop's variable still holds the last.
  std::array<std::pair<nb::object, nb::object>, 2> spares;
  std::size_t next_spare = 0;
};

Classes* classes = nullptr;

bool read_plain_pose(PyObject* value, Pose& pose) {
  if (value == Py_None) {
    pose.setIdentity();
    return true;
  }
  if (reinterpret_cast<PyObject*>(Py_TYPE(value)) != classes->array.ptr()) return false;
  const auto& array = *reinterpret_cast<const ArrayHead*>(value);
  if (array.dtype != classes->doubles.ptr() || array.dimensions != 2 || array.shape[0] != 4 ||
      array.shape[1] != 4 || array.strides[0] != 32 || array.strides[1] != 8 ||
      reinterpret_cast<std::uintptr_t>(array.data) % alignof(double) != 0)
    return false;
  const double* rows = array.data;
  pose.matrix() = Eigen::Map<const Eigen::Matrix<double, 4, 4, Eigen::RowMajor>>(rows);
  return rows[12] == 0 && rows[13] == 0 && rows[14] == 0 && rows[15] == 1;
}

/// A shape and a pose, if both are given in the plain way.
struct PlainBody {
  PlainBody(PyObject* given_shape, PyObject* given_pose)
      : owner(classes->shape_native.get(given_shape)) {
    if (owner.is_valid() && owner.type().is(classes->native) && read_plain_pose(given_pose, pose))
      shape = std::any_cast<Shape>(&nb::inst_ptr<Native>(owner)->value);
  }

  /// Such a query is over sooner than the interpreter's lock could change hands.
  bool is_primitive() const {
    return shape->type() <= ShapeType::ellipsoid || shape->type() == ShapeType::half_space;
  }
  /// A query that may call back into Python must not be run a second time.
  bool is_usable() const {
    return shape != nullptr && shape->type() != ShapeType::support_shape &&
           shape->type() != ShapeType::compound;
  }

  nb::object owner;
  const Shape* shape = nullptr;
  Pose pose;
};

nb::object plain_result(bool answer) { return nb::borrow(answer ? Py_True : Py_False); }

nb::object plain_result(const Separation& separation) {
  const auto numbers = row_of(separation).second;
  for (const auto& [result, data] : classes->spares) {
    if (!result.is_valid() || Py_REFCNT(result.ptr()) != 1 || Py_REFCNT(data.ptr()) != 2) continue;
    std::memcpy(PyByteArray_AsString(data.ptr()), numbers.data(), sizeof numbers);
    classes->distance.set(result, checked(PyFloat_FromDouble(separation.distance)));
    return result;
  }
  static const Slot data_slot(classes->separation, "_data");
  auto* type = reinterpret_cast<PyTypeObject*>(classes->separation.ptr());
  nb::object result = checked(PyType_GenericAlloc(type, 0));
  nb::object data = write_row(numbers);
  data_slot.set(result, data);
  classes->distance.set(result, checked(PyFloat_FromDouble(separation.distance)));
  classes->spares[classes->next_spare++ % classes->spares.size()] = {result, std::move(data)};
  return result;
}

template <auto Query>
struct Shortcut {
  static inline PyObject* general = nullptr;

  static PyObject* try_plain_call(PyObject* const* given) {
    try {
      const PlainBody a(given[0], given[1]);
      const PlainBody b(given[2], given[3]);
      if (!a.is_usable() || !b.is_usable()) return nullptr;
      const auto ask = [&] { return Query(*a.shape, a.pose, *b.shape, b.pose); };
      if (a.is_primitive() && b.is_primitive()) return plain_result(ask()).release().ptr();
      decltype(ask()) answer{};
      Call().run([&] { answer = ask(); });
      return plain_result(answer).release().ptr();
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  static PyObject* call(PyObject* /*self*/, PyObject* const* given, Py_ssize_t count,
                        PyObject* keywords) {
    if (count == 4 && keywords == nullptr) {
      if (PyObject* result = try_plain_call(given)) return result;
    }
    return PyObject_Vectorcall(general, given, static_cast<std::size_t>(count), keywords);
  }

  /// Python keeps pointers to the definition and its texts.
  static nb::object make(nb::handle function, const nb::str& doc) {
    if (classes == nullptr) classes = new Classes();
    general = function.inc_ref().ptr();
    static const std::string name = nb::str(function.attr("__name__")).c_str();
    static const std::string text = doc.c_str();
    static PyMethodDef definition{name.c_str(),
                                  reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call)),
                                  METH_FASTCALL | METH_KEYWORDS, text.c_str()};
    return checked(PyCFunction_NewEx(&definition, nullptr, nb::str("graze").ptr()));
  }
};

bool plain_intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b) {
  return intersects(a, pose_a, b, pose_b);
}
Separation plain_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b) {
  return distance(a, pose_a, b, pose_b);
}
Separation plain_signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b) {
  return signed_distance(a, pose_a, b, pose_b);
}

}  // namespace

void bind_shortcuts(nb::module_& module) {
  module.def("shortcut_intersects", Shortcut<plain_intersects>::make);
  module.def("shortcut_distance", Shortcut<plain_distance>::make);
  module.def("shortcut_signed_distance", Shortcut<plain_signed_distance>::make);
}

}  // namespace graze::python
