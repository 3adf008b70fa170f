import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  {
    files: ['web/{page,site}/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names from PDN files and run folders have to stay text.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property }))],
    },
  },
  { files: ['web/site/**'], languageOptions: { globals: { ...globals.worker, WORKER_SCRIPT: 'readonly' } } },
  { files: ['tests/web/**', 'web/site/bundle.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
