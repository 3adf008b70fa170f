// Our parsers, each as a function of arbitrary bytes, for the fuzzer and for seeded tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kingmaker {

struct Parser {
  std::string name;
  /// Returns whether the bytes were accepted. It throws only for a bug: an exception that is not
  /// an Error, or something accepted that does not survive being written and read again.
  bool (*accepts)(std::string_view bytes);
  /// Good inputs to start from.
  std::vector<std::string> seeds;
};

const std::vector<Parser>& parsers();

}  // namespace kingmaker
