#pragma once

#include <string>
#include <string_view>

#include "io/files.hpp"

namespace kingmaker {

/// The address of a symbol in a shared object, which stays loaded. Null if it has no such symbol.
/// Throws if it cannot be loaded. With `global`, objects that it loads in turn can see its symbols.
void* load_symbol(const Path& path, const char* symbol, bool global = false);

/// A part of Kingmaker that needs a large library, and is loaded only for work that needs it.
struct Module {
  const char* name;
  const char* symbol;
  const char* if_missing;  ///< The error.
  bool global = false;

  /// It lies in $KINGMAKER_MODULES, beside the program in a build, or under its prefix.
  void* load() const;

  /// `linked` is the same symbol as a weak reference, which is set in a program that links the
  /// part.
  template <class Function>
  Function* entry(Function* linked) const {
    return linked != nullptr ? linked : reinterpret_cast<Function*>(load());
  }
};

}  // namespace kingmaker
