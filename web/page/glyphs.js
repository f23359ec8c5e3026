// Paints a character that is in none of the page's fonts with the device's own, so that no font need be fetched.

/** @type {CanvasRenderingContext2D | null} */
let pen = null;

/** The result is a PaintedGlyph of gui/shell/font_finder.h.
 * @param {number} code @param {number} pixels in an em @param {boolean} bold */
export function paintGlyph(code, pixels, bold) {
  pen ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  if (!pen) return null;
  const character = String.fromCodePoint(code);
  const font = `${bold ? 600 : 400} ${pixels}px sans-serif`;
  pen.font = font;
  const measured = pen.measureText(character);
  const left = Math.floor(-measured.actualBoundingBoxLeft) - 1;
  const top = Math.floor(-measured.actualBoundingBoxAscent) - 1;
  const width = Math.max(1, Math.ceil(measured.actualBoundingBoxRight) + 1 - left);
  const height = Math.max(1, Math.ceil(measured.actualBoundingBoxDescent) + 1 - top);
  Object.assign(pen.canvas, { width, height }); // this clears the canvas and resets its font
  pen.font = font;
  pen.fillText(character, -left, -top);
  const coverage = [...pen.getImageData(0, 0, width, height).data.filter((_value, place) => place % 4 === 3)];
  return { width, height, left, top, advance: measured.width, coverage };
}
