import js from '@eslint/js';
import globals from 'globals';

const emscripten = { addToLibrary: 'readonly', Module: 'readonly', stringToNewUTF8: 'readonly', UTF8ToString: 'readonly' };

export default [
  js.configs.recommended,
  { files: ['web/page/*.js', 'tests/web/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['web/assemble.js', 'tests/web/*.js'], languageOptions: { globals: globals.node } },
  { files: ['web/library.js'], languageOptions: { globals: emscripten } },
];
