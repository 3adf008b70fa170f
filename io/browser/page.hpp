// How the engine speaks to the JavaScript of its worker, in web/site/worker.js.
#pragma once

#include <string>
#include <string_view>

/// Returns the length of the answer, which the second function then fetches.
extern "C" size_t kingmaker_ask_page(const char* question, const char* bytes, size_t size);
extern "C" void kingmaker_take_answer(char* answer);

namespace kingmaker {

inline std::string ask_page(const char* question, std::string_view bytes = {}) {
  std::string answer(kingmaker_ask_page(question, bytes.data(), bytes.size()), '\0');
  kingmaker_take_answer(answer.data());
  return answer;
}

}  // namespace kingmaker
