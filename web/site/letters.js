// What the engine asks about text, in the place of ICU.
import { analyse } from 'chardet';

const NO_EVIDENCE = 10;
const SAMPLE_BYTES = 1 << 20;
/** JavaScript has no property for Unicode's superscripts. */
const RAISED = /[ª²³¹ºʰ-ʸᴬ-ᵡ⁰-ⁿ™]/u;

/**
 * Empty if the bytes do not show it.
 * @param {Uint8Array} bytes
 */
export function encodingOf(bytes) {
  const [best] = analyse(bytes.subarray(0, SAMPLE_BYTES)).filter(({ name }) => name !== 'ASCII');
  return best?.confidence > NO_EVIDENCE ? best.name : '';
}

/** @param {number} code */
export function letterOf(code) {
  const letter = String.fromCodePoint(code);
  const plain = letter.normalize('NFKC');
  return {
    dash: /\p{Dash}/u.test(letter),
    space: /\p{White_Space}/u.test(letter),
    invisible: /\p{Default_Ignorable_Code_Point}/u.test(letter),
    quote: /\p{Quotation_Mark}/u.test(letter),
    raised: RAISED.test(letter),
    plainer: plain === letter ? '' : plain,
  };
}
