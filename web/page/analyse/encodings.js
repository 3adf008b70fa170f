import { element, menu } from '../dom.js';

const ENCODINGS = [
  ['UTF-8'], ['windows-1252', 'Western (windows-1252)'], ['windows-1250', 'Central European (windows-1250)'],
  ['windows-1251', 'Cyrillic (windows-1251)'], ['KOI8-R', 'Cyrillic (KOI8-R)'], ['ibm866', 'Cyrillic for DOS (ibm866)'],
  ['windows-1257', 'Baltic (windows-1257)'], ['windows-1254', 'Turkish (windows-1254)'], ['ibm850', 'Western for DOS (ibm850)'],
  ['UTF-16LE'], ['UTF-16BE'],
];

/**
 * A menu of the encodings that files of games come in.
 * @param {string} chosen Empty for none yet.
 */
export function encodingMenu(chosen, node = element('select')) {
  const listed = ENCODINGS.some(([name]) => name === chosen);
  return menu([...(listed ? [] : [[chosen, chosen || 'Tell from the file']]), ...ENCODINGS], chosen, node);
}
