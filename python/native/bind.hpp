#pragma once

// Makes a function of the engine one of `graze._core`, which only the package calls. Its arguments
// are copied out of Python, it runs without the interpreter's lock, and its result is copied back.
// So nothing that Python holds ever points into the engine.

#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "convert.hpp"

namespace graze::python {

/// Whether Python keeps a type in a `Native`. A call then takes it by reference.
template <class T>
inline constexpr const char* native_name = nullptr;

template <class T>
concept IsNative = native_name<std::remove_cvref_t<T>>
!= nullptr;

template <IsNative T>
struct Convert<T> {
  static nb::object write(const T& value) { return nb::cast(Native{value}); }
};

template <class T>
T& use_native(Call& call, nb::handle value, const Name& name) {
  Native* native = call.use(value, !std::is_const_v<T>);
  auto* held = native ? std::any_cast<std::remove_const_t<T>>(&native->value) : nullptr;
  if (held == nullptr) refuse_type(name, native_name<std::remove_const_t<T>>, value);
  return *held;
}

/// What holds the argument for a parameter, which may be only a view.
template <class T>
struct Owner {
  using Type = T;
};
template <>
struct Owner<ShapeRef> : Owner<Shape> {};
template <>
struct Owner<std::string_view> : Owner<std::string> {};
template <class T>
struct Owner<std::span<const T>> : Owner<std::vector<T>> {};

template <class Parameter>
struct Argument {
  using Type = typename Owner<std::remove_cvref_t<Parameter>>::Type;
  Argument(Call& /*call*/, nb::handle given, const Name& name) : value(read<Type>(given, name)) {}
  Type&& get() { return std::move(value); }
  Type value;
};

template <IsNative T>
struct Argument<T&> {
  Argument(Call& call, nb::handle given, const Name& name)
      : value(&use_native<T>(call, given, name)) {}
  T& get() { return *value; }
  T* value;
};

/// `None` is null.
template <IsNative T>
struct Argument<T*> {
  Argument(Call& call, nb::handle given, const Name& name)
      : value(given.is_none() ? nullptr : &use_native<T>(call, given, name)) {}
  T* get() { return value; }
  T* value;
};

template <IsNative T>
struct Argument<std::vector<T*>> {
  Argument(Call& call, nb::handle given, const Name& name) {
    for (const nb::handle item : read_items(given, name))
      value.push_back(&use_native<T>(call, item, name[value.size()]));
  }
  std::vector<T*> get() { return std::move(value); }
  std::vector<T*> value;
};

template <detail::ConcreteShape T>
struct Argument<const T&> {
  Argument(Call& /*call*/, nb::handle given, const Name& name) : value(read<Shape>(given, name)) {
    if (value.get_if<T>() == nullptr)
      refuse_type(name, std::same_as<T, Model> ? "a Model" : "a shape of its own class", given);
  }
  const T& get() { return *value.get_if<T>(); }
  Shape value;
};

/// The arguments of one call from Python, and the names of the parameters.
struct Given {
  PyObject* values;
  const std::string* names;
};

template <std::size_t Index, class Parameter>
struct PlacedArgument : Argument<Parameter> {
  PlacedArgument(Call& call, const Given& given)
      : Argument<Parameter>(call, PyTuple_GetItem(given.values, Index),
                            {given.names[Index].c_str()}) {}
};

template <class Indices, class... Parameters>
struct Arguments;

template <std::size_t... Index, class... Parameters>
struct Arguments<std::index_sequence<Index...>, Parameters...>
    : PlacedArgument<Index, Parameters>... {
  Arguments([[maybe_unused]] Call& call, [[maybe_unused]] const Given& given)
      : PlacedArgument<Index, Parameters>(call, given)... {}

  template <class Function>
  auto pass_to(Function function) {
    return std::invoke(function, static_cast<PlacedArgument<Index, Parameters>&>(*this).get()...);
  }
};

/// Adds functions to the module, under one prefix.
class Binder {
 public:
  Binder(nb::module_& module, std::string prefix) : module_(&module), prefix_(std::move(prefix)) {}

  /// `signature` is the function's name and then its parameters', with blanks between them.
  template <class Result, class... Parameters>
  void operator()(const char* signature, Result (*function)(Parameters...)) const {
    define<Parameters...>(signature, function);
  }
  template <class Result, class Class, class... Parameters>
  void operator()(const char* signature, Result (Class::*function)(Parameters...)) const {
    define<Class&, Parameters...>(signature, function);
  }
  template <class Result, class Class, class... Parameters>
  void operator()(const char* signature, Result (Class::*function)(Parameters...) const) const {
    define<const Class&, Parameters...>(signature, function);
  }
  template <class Lambda>
  requires std::is_class_v<Lambda>
  void operator()(const char* signature, Lambda lambda) const { (*this)(signature, +lambda); }

 private:
  using Entry = std::function<nb::object(const Given&)>;

  template <class... Parameters, class Function>
  void define(const char* signature, Function function) const {
    add(signature, sizeof...(Parameters), [function](const Given& given) -> nb::object {
      Call call;
      Arguments<std::index_sequence_for<Parameters...>, Parameters...> arguments(call, given);
      using Result = decltype(arguments.pass_to(function));
      if constexpr (std::is_void_v<Result>) {
        call.run([&] { arguments.pass_to(function); });
        return nb::none();
      } else {
        std::optional<Result> result;
        call.run([&] { result.emplace(arguments.pass_to(function)); });
        return write(result);
      }
    });
  }

  void add(const char* signature, std::size_t count, Entry entry) const;

  nb::module_* module_;
  std::string prefix_;
};

/// The size of a batch whose arguments are each one item or a list.
class BatchSize {
 public:
  template <class... T>
  explicit BatchSize(const Many<T>&... lists) {
    (add(lists.is_single, lists.items.size(), lists.name), ...);
  }

  bool is_single() const { return name_ == nullptr; }
  std::size_t count() const { return count_; }

  /// The answer to each query, from TBB's threads.
  template <class Query>
  auto map(const Query& query) const {
    Many<decltype(query(0))> answers{{}, is_single()};
    if (is_single()) {
      answers.items.push_back(query(0));
    } else {
      answers.items.resize(count_);
      for_each(count_, [&](std::size_t i) { answers.items[i] = query(i); });
    }
    return answers;
  }

 private:
  void add(bool is_single, std::size_t count, const char* name);

  std::size_t count_ = 1;
  const char* name_ = nullptr;
};

/// Joins the lists that `answer(begin, count)` gives for blocks of queries, so that Ctrl-C can come
/// between two of the engine's own batches.
template <class Answer>
auto in_blocks(std::size_t count, bool is_single, std::size_t block, const Answer& answer) {
  Many<typename decltype(answer(0, 0))::value_type> answers{{}, is_single};
  answers.items.resize(count);
  for_each((count + block - 1) / block, [&](std::size_t i) {
    const auto some = answer(i * block, std::min(block, count - i * block));
    std::copy(some.begin(), some.end(), &answers.items[i * block]);
  });
  return answers;
}

void bind_shapes(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_shortcuts(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_world(nb::module_& module);
void bind_robot(nb::module_& module);
void bind_boxes(nb::module_& module);

}  // namespace graze::python
