#include "python/binding.hpp"
#include "python/desk.hpp"

namespace kingmaker::python {

void bind_errands(py::module_& module) {
  py::class_<Errand, std::shared_ptr<Errand>>(module, "Errand", py::module_local())
      .def_readonly("kind", &Errand::kind)
      .def_property_readonly("text", [](const Errand& errand) { return text_of(errand.text); })
      .def("features", [](const Errand& errand) { return bytes_of(errand.features); })
      .def("board", [](const Errand& errand) { return errand.board; })
      .def_readwrite("move", &Errand::move)
      .def("set_answers", [](Errand& errand, const py::bytes& chances, const py::bytes& logits) {
        errand.chances = values_of<float>(chances);
        errand.logits = values_of<float>(logits);
      });
  py::class_<Desk, std::shared_ptr<Desk>>(module, "Desk", py::module_local())
      .def(py::init())
      .def("next",
           [](Desk& desk, double seconds) { return unlocked([&] { return desk.next(seconds); }); })
      .def("wake", &Desk::wake)
      .def("finish", &Desk::finish)
      .def("stop", &Desk::stop)
      .def("stopped", [](const Desk& desk) { return desk.stopped().load(); });
}

}  // namespace kingmaker::python
