// Linked into the program by Emscripten. gui/web/page.cpp calls it.
addToLibrary({
  zksim_ask_page__deps: ['$UTF8ToString', '$stringToNewUTF8'],
  zksim_ask_page: (/** @type {number} */ request) => stringToNewUTF8(Module.answer(UTF8ToString(request))),
});
