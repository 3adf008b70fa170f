// The functions of io/browser/page.hpp, as Emscripten links them. worker.js supplies `answer`.
/* global addToLibrary, HEAPU8, Module, UTF8ToString */
addToLibrary({
  kingmaker_ask_page__deps: ['$UTF8ToString'],
  /** @type {(question: number, bytes: number, size: number) => number} */
  kingmaker_ask_page: (question, bytes, size) => {
    Module.answered = Module.answer(UTF8ToString(question), HEAPU8.slice(bytes, bytes + size));
    return Module.answered.length;
  },
  /** @type {(answer: number) => void} */
  kingmaker_take_answer: (answer) => HEAPU8.set(Module.answered, answer),
});
