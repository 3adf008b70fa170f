#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/process.hpp"
#include "io/text.hpp"
#include "io/version.hpp"
#include "python/binding.hpp"

namespace kingmaker::python {
namespace {

void set_error(const char* kind, const std::exception& error) {
  PyErr_SetObject(py::module_::import("kingmaker.errors").attr(kind).ptr(),
                  text_of(error.what()).ptr());
}

void translate(std::exception_ptr failure) {
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const UsageError& error) {
    set_error("UsageError", error);
  } catch (const Error& error) {
    set_error("Error", error);
  } catch (const std::system_error& error) {
    set_error("Error", error);
  }
}

}  // namespace
}  // namespace kingmaker::python

PYBIND11_MODULE(_core, module) {
  using namespace kingmaker;
  using namespace kingmaker::python;
  py::register_local_exception_translator(translate);
  module.attr("version") = KINGMAKER_VERSION;
  module.def("game_names", game_names);
  module.def("load_plugin", [](const std::string& path) { return load_plugin(path); });
  module.def("parse_duration", parse_duration);
  module.def("parse_options", parse_options);
  module.def("set_torch_program", set_torch_program);
  py::class_<Process>(module, "Process", py::module_local())
      .def(py::init<std::vector<std::string>>())
      .def("output", &Process::output)
      .def("terminate", &Process::terminate)
      .def("wait", [](const Process& child) { return unlocked([&] { return child.wait(); }); });
  bind_boards(module);
  bind_vector(module);
  bind_records(module);
  bind_callbacks(module);
  bind_players(module);
  bind_contests(module);
  bind_samples(module);
}
