// What the parts of kingmaker._core share. The package's Python is its only caller, and
// kingmaker/_core.pyi states its types.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cstring>
#include <optional>

#include "io/host.hpp"

namespace kingmaker::python {

namespace py = pybind11;

/// Names the program of python/child/. It must be called before any network is used.
void set_torch_program(const std::string& path);

void bind_boards(py::module_& module);
void bind_vector(py::module_& module);
void bind_records(py::module_& module);
void bind_callbacks(py::module_& module);
void bind_players(py::module_& module);
void bind_contests(py::module_& module);
void bind_samples(py::module_& module);

/// Runs `work` without the interpreter's lock. Python ends a daemon thread that asks for the lock
/// too late by unwinding it, which would abort the process from within a guard's destructor.
template <class Work>
auto unlocked(Work work) {
  PyThreadState* const thread = PyEval_SaveThread();
  std::optional<decltype(work())> result;
  std::exception_ptr failure;
  try {
    result.emplace(work());
  } catch (...) {
    failure = std::current_exception();
  }
  PyEval_RestoreThread(thread);
  if (!result) std::rethrow_exception(failure);
  return std::move(*result);
}

/// The threads that work is spread over, for as long as it lives.
class Threads {
 public:
  /// 0 is every core.
  explicit Threads(int count)
      : arena_(count > 0 ? count : usable_cores()),
        most_(tbb::global_control::max_allowed_parallelism, std::max(count, 256)) {}

  template <class Work>
  auto run(Work work) {
    return unlocked([&] { return arena_.execute(work); });
  }

 private:
  tbb::task_arena arena_;
  tbb::global_control most_;
};

// Arrays cross as bytes, so that one build serves every release of NumPy.

template <class T>
py::bytearray bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::vector<T> values_of(const py::bytes& bytes) {
  const std::string_view view = bytes;
  std::vector<T> values(view.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), view.data(), values.size() * sizeof(T));
  return values;
}

/// For text that may hold a path, which need not be UTF-8.
inline py::str text_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

}  // namespace kingmaker::python
