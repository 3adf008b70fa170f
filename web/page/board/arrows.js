import { shape } from '../dom.js';

/**
 * An arrow along a route, as wide as its weight. A prior is broad and faint, and the search's
 * choice thin and solid, so that both show where they agree.
 * @param {Arrow} arrow
 * @param {import('./layout.js').Layout} layout
 */
export function drawArrow({ route, kind, weight }, layout) {
  const points = route.map((name) => ({ ...layout.cell(name) }));
  if (route.length === 1) {
    // A piece that is put down is ringed.
    const [{ x: cx, y: cy }] = points;
    const ring = kind === 'prior' ? { r: 0.36, 'stroke-width': 0.04 + 0.14 * weight } : { r: 0.18, 'stroke-width': 0.1 };
    return shape('g', { class: `arrow ${kind}` }, shape('circle', { cx, cy, ...ring }));
  }
  if (layout.style === 'pits') {
    // The pit that is sown from is pointed at from the edge.
    const { x, y } = points[0];
    const beside = x + (kind === 'prior' ? 0.37 : -0.37);
    points.splice(0, Infinity, ...[1.15, 0.25].map((out) => ({ ...points[0], x: beside, y: y + Math.sign(y) * out })));
  }
  const [before, tip] = points.slice(-2);
  const length = Math.hypot(tip.x - before.x, tip.y - before.y);
  const [x, y] = [(tip.x - before.x) / length, (tip.y - before.y) / length];
  const width = kind === 'prior' ? 0.08 + 0.24 * weight : 0.05 + 0.08 * weight;
  const head = 0.2 + width;
  const base = { x: tip.x - x * head, y: tip.y - y * head };
  const side = 0.65 * head;
  return shape('g', { class: `arrow ${kind}` },
    shape('polyline', {
      points: [...points.slice(0, -1), base].map((point) => `${point.x},${point.y}`).join(' '),
      'stroke-width': width,
    }),
    shape('polygon', {
      points: `${tip.x},${tip.y} ${base.x - y * side},${base.y + x * side} ${base.x + y * side},${base.y - x * side}`,
    }));
}
