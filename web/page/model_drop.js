import { ask } from './api.js';
import { causeOf } from './format.js';
import { notify } from './notice.js';

/**
 * Gives the engine each file that is dropped on the page, other than on a field for files.
 * @param {(model: Source) => unknown} seat
 */
export function takeDroppedModels(seat) {
  const isOurs = (/** @type {DragEvent} */ { dataTransfer, target }) =>
    dataTransfer?.types.includes('Files') && !(target instanceof HTMLInputElement && target.type === 'file');
  addEventListener('dragover', (event) => isOurs(event) && event.preventDefault());
  addEventListener('drop', async (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    for (const file of [...event.dataTransfer?.files ?? []]) {
      await ask(`model?name=${encodeURIComponent(file.name)}`, file)
        .then(seat, (error) => notify(`${file.name} cannot play. ${causeOf(error)}.`));
    }
  });
}
