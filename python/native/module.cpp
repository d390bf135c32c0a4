#include <sstream>

#include "bind.hpp"
#include "graze/version.hpp"

namespace graze::python {

void Binder::add(const char* signature, std::size_t count, Entry entry) const {
  std::istringstream words(signature);
  std::string function;
  words >> function;
  std::vector<std::string> names;
  for (std::string name; words >> name;) names.push_back(name);
  if (names.size() != count) throw std::logic_error(prefix_ + signature + ": wrong count of names");
  module_->def((prefix_ + function).c_str(),
               [names, entry = std::move(entry)](const nb::args& values) {
                 if (values.size() != names.size()) throw nb::type_error("wrong argument count");
                 return entry({values.ptr(), names.data()});
               });
}

void BatchSize::add(bool is_single, std::size_t count, const char* name) {
  if (is_single) return;
  if (name_ != nullptr && count != count_) {
    refuse({name}, "has " + std::to_string(count) + " items, but " + name_ + " has " +
                       std::to_string(count_));
  }
  count_ = count;
  name_ = name;
}

namespace {

void raise_error(const std::exception_ptr& fault, void* /*payload*/) {
  try {
    std::rethrow_exception(fault);
  } catch (const Error& error) {
    const nb::object type = nb::steal(package_name("Error"));
    const nb::object code = nb::steal(package_name("error_code", "graze._base"));
    const nb::object raised = type(code(static_cast<int>(error.code())), write_text(error.what()));
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

void bind_all(nb::module_& module) {
  // A cycle through a callback that the engine holds is never collected, which harms nobody.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_error);
  const nb::class_<Native> native(module, "Native");

  const Binder def(module, "");
  def("version", [] { return std::string(version()); });
  def("vector_target", [] { return std::string(vector_target()); });
  def("set_threads count", set_threads);
  def("threads", threads);
  def("end_threads", end_threads);
  for (const auto bind :
       {bind_shapes, bind_queries, bind_shortcuts, bind_scene, bind_world, bind_robot, bind_boxes})
    bind(module);
}

}  // namespace
}  // namespace graze::python

NB_MODULE(_core, module) { graze::python::bind_all(module); }
