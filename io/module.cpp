#include "io/module.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "io/error.hpp"
#include "io/version.hpp"

namespace kingmaker {

void* load_symbol(const Path& path, const char* symbol, bool global) {
  // A bare name would send the loader searching the system's folders.
  void* library = ::dlopen(std::filesystem::absolute(path).c_str(),
                           RTLD_LAZY | (global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == nullptr) throw Error("cannot load {}", ::dlerror());
  return ::dlsym(library, symbol);
}

void* Module::load() const {
  const char* chosen = std::getenv("KINGMAKER_MODULES");
  const Path program = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const Path& folder : {Path(chosen != nullptr ? chosen : program / "modules"),
                             program / ".." / KINGMAKER_MODULES}) {
    const Path path = folder / fmt::format("{}.so", name);
    if (!std::filesystem::exists(path)) continue;
    if (void* found = load_symbol(path, symbol, global)) return found;
    throw Error("{} is no part of this Kingmaker", path.string());
  }
  throw Error("{}", if_missing);
}

}  // namespace kingmaker
