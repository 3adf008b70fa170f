// A second LibTorch in one process would clash with the user's own. So the module has a
// TorchBackend of its own, whose networks are run by child processes.
#pragma once

#include <string>

namespace kingmaker::python {

/// Names the program of python/child/. It must be called before any network is used.
void set_torch_program(const std::string& path);

}  // namespace kingmaker::python
