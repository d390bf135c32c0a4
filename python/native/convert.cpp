#include "convert.hpp"

namespace graze::python {

using Count = Numbers::Count;

Pose Convert<Pose>::read(nb::handle value, const Name& name) {
  if (value.is_none()) return Pose::Identity();
  const Numbers numbers(value, name);
  numbers.count({4, 4}, Count::one);
  return read_pose(numbers.values().data(), name);
}

StoredPose Convert<StoredPose>::read(nb::handle value, const Name& name) {
  return python::read<Pose>(value, name);
}

nb::object Convert<StoredPose>::write(const StoredPose& value) {
  std::array<double, 16> rows{};
  write_pose(value, rows.data());
  return write_array(rows.data(), {4, 4});
}

Many<Pose> Convert<Many<Pose>>::read(nb::handle value, const Name& name) {
  if (value.is_none()) return {{Pose::Identity()}, true, name.field};
  const Numbers numbers(value, name);
  const std::size_t count = numbers.count({4, 4}, Count::either);
  Many<Pose> poses{{}, numbers.is_single({4, 4}), name.field};
  poses.items.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    poses.items.push_back(read_pose(&numbers.values()[16 * i], poses.is_single ? name : name[i]));
  return poses;
}

std::vector<Pose> Convert<std::vector<Pose>>::read(nb::handle value, const Name& name) {
  Numbers(value, name).count({4, 4}, Count::many);
  return python::read<Many<Pose>>(value, name).items;
}

nb::object Convert<std::vector<StoredPose>>::write(const std::vector<StoredPose>& value) {
  std::vector<double> rows(16 * value.size());
  for (std::size_t i = 0; i < value.size(); ++i) write_pose(value[i], &rows[16 * i]);
  return write_array(rows.data(), {value.size(), 4, 4});
}

std::vector<double> Convert<std::vector<double>>::read(nb::handle value, const Name& name) {
  const Numbers numbers(value, name);
  numbers.count({}, Count::many);
  numbers.refuse_nan();
  return {numbers.values().begin(), numbers.values().end()};
}

nb::object Convert<std::vector<double>>::write(const std::vector<double>& value) {
  return write_array(value.data(), {value.size()});
}

nb::object Convert<Many<bool>>::write(const Many<bool>& value) {
  if (value.is_single) return nb::bool_(value[0] != 0);
  return write_array(value.items.data(), {value.items.size()}, "bool");
}

Many<double> Convert<Many<double>>::read(nb::handle value, const Name& name) {
  if (PyFloat_Check(value.ptr())) return {{read_number(value, name)}, true, name.field};
  const Numbers numbers(value, name);
  numbers.count({}, Count::either);
  numbers.refuse_nan();
  return {{numbers.values().begin(), numbers.values().end()}, numbers.is_single({}), name.field};
}

nb::object Convert<Many<double>>::write(const Many<double>& value) {
  return value.is_single ? python::write(value[0]) : python::write(value.items);
}

Many<Vec3> Convert<Many<Vec3>>::read(nb::handle value, const Name& name) {
  const Numbers numbers(value, name);
  std::vector<Vec3> points = Convert<std::vector<Vec3>>::copy(numbers, Count::either);
  numbers.require_finite();
  return {std::move(points), numbers.is_single({3}), name.field};
}

nb::object Convert<Many<Vec3>>::write(const Many<Vec3>& value) {
  return value.is_single ? python::write(value[0]) : python::write(value.items);
}

SensedPoints Convert<SensedPoints>::read(nb::handle value, const Name& name) {
  const nb::object as_points = nb::steal(package_name("as_points", "graze._base"));
  const nb::object points = as_points(value, write_text(name.text()));
  return {Convert<std::vector<Vec3>>::copy(Numbers(points, name), Count::many)};
}

Shape Convert<Shape>::read(nb::handle value, const Name& name) {
  nb::object native = native_of(value);
  if (!native.is_valid())
    native = native_of(nb::steal(package_name("as_shape"))(value, write_text(name.text())));
  const Shape* shape =
      native.is_valid() ? std::any_cast<Shape>(&nb::cast<Native&>(native).value) : nullptr;
  if (shape == nullptr) refuse_type(name, "a shape", value);
  return *shape;
}

nb::object Convert<Shape>::write(const Shape& value) {
  const nb::object wrap = nb::steal(package_name("wrap_shape", "graze._shapes"));
  return wrap(nb::cast(Native{value}));
}

TriangleMesh Convert<TriangleMesh>::read(nb::handle value, const Name& name) {
  const nb::object as_mesh = nb::steal(package_name("as_mesh", "graze._meshes"));
  const nb::object mesh = as_mesh(value, write_text(name.text()));
  TriangleMesh result;
  // The engine judges the coordinates, and names the vertex.
  const Name vertices{"vertices", &name};
  result.vertices = Convert<std::vector<Vec3>>::copy(
      Numbers(nb::object(mesh.attr("vertices")), vertices), Count::many);
  result.triangles = python::read<decltype(result.triangles)>(nb::object(mesh.attr("triangles")),
                                                              {"triangles", &name});
  return result;
}

nb::object Convert<TriangleMesh>::write(const TriangleMesh& value) {
  return nb::steal(package_name("TriangleMesh"))(python::write(value.vertices),
                                                 python::write(value.triangles));
}

Fields::Fields(nb::handle value, const Name& name) : name_(&name) {
  if (PyDict_Check(value.ptr())) {
    dict_.update(value);
  } else if (nb::hasattr(value, "__dataclass_fields__")) {
    dict_.update(nb::object(value.attr("__dict__")));
  } else {
    refuse_type(name, "a dict, or one of Graze's dataclasses", value);
  }
}

nb::object Fields::take(const char* key) {
  nb::object value = nb::borrow(PyDict_GetItemString(dict_.ptr(), key));
  if (value.is_valid()) PyDict_DelItemString(dict_.ptr(), key);
  return value;
}

void Fields::refuse_others() const {
  if (nb::len(dict_) == 0) return;
  const nb::str key(nb::object(dict_.keys()[0]));
  throw nb::type_error(("there is no option " + Name{key.c_str(), name_}.text()).c_str());
}

nb::object Fields::finish(const char* type) const {
  if (type == nullptr) return checked(PySequence_Tuple(dict_.values().ptr()));
  const nb::object make = nb::steal(package_name(type));
  return checked(PyObject_Call(make.ptr(), nb::tuple().ptr(), dict_.ptr()));
}

}  // namespace graze::python
