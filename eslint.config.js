import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  {
    files: ['web/page/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names from PDN files and run folders have to stay text.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property }))],
    },
  },
  { files: ['tests/web/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
