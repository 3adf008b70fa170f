// libFuzzer's entry points. The name of the corpus folder, the last argument, picks the parser.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "io/compression.hpp"
#include "io/files.hpp"
#include "tests/fuzz/parsers.hpp"

namespace {
const kingmaker::Parser* chosen = nullptr;
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  using namespace kingmaker;
  // To repeat a finding, the last argument is a file in that folder.
  const Path last = (*words)[*count - 1];
  const Path corpus = is_regular_file(last) ? last.parent_path() : last;
  const auto parser = std::ranges::find(parsers(), corpus.filename().string(), &Parser::name);
  if (parser == parsers().end()) {
    for (const Parser& each : parsers()) std::puts(each.name.c_str());
    std::exit(*count == 1 ? 0 : 2);
  }
  chosen = &*parser;
  make_folder(corpus);
  for (const std::string& seed : chosen->seeds)
    write_file(corpus / ("seed-" + std::to_string(checksum(seed))), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t count) {
  chosen->accepts({bytes, count});
  return 0;
}
