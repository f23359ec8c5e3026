// Linked into the program by Emscripten. gui/web/page.cpp calls it.
addToLibrary({
  zksim_ask_page__deps: ['$UTF8ToString', '$stringToNewUTF8'],
  /** @param {number} request */
  zksim_ask_page: (request) => stringToNewUTF8(Module.answer(UTF8ToString(request))),
});
