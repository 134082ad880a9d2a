/**
 * Every colour of a page, as [light, dark]. Charts are drawn in the light colours, so that they stand alone as SVG
 * files, and the page's style sheet swaps them. The hues are Okabe and Ito's, which colour-blind readers tell apart.
 */
const TONES = {
  paper: ['#ffffff', '#14171c'],
  wash: ['#f4f5f7', '#1e222a'],
  line: ['#dfe2e7', '#323843'],
  muted: ['#5b6472', '#a2abb9'],
  ink: ['#1b2027', '#e7eaef'],
  better: ['#0065a3', '#6db9f0'],
  worse: ['#b24a00', '#ff9d5c'],
  equivalent: ['#00745a', '#4fd1a8'],
  caution: ['#855a00', '#edc260'],
} as const

const SERIES = [
  ['#0072b2', '#4aa8e8'],
  ['#d55e00', '#f5843a'],
  ['#009e73', '#2fc79b'],
  ['#b5598c', '#e395c0'],
  ['#c78a00', '#f0c840'],
  ['#3d4450', '#cdd3dc'],
  ['#3fa7dc', '#a5dcfa'],
  ['#7651c2', '#ab8ff0'],
] as const

/** Circle, square, triangle, diamond, inverted triangle, plus and star, as paths within ±1.3. */
const SHAPES = [
  'M1,0A1,1,0,1,1,-1,0A1,1,0,1,1,1,0Z',
  'M-.9,-.9H.9V.9H-.9Z',
  'M0,-1.2L1.15,.85H-1.15Z',
  'M0,-1.25L1.25,0L0,1.25L-1.25,0Z',
  'M0,1.2L1.15,-.85H-1.15Z',
  'M-.4,-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z',
  'M0,-1.3L.4,-.4L1.3,0L.4,.4L0,1.3L-.4,.4L-1.3,0L-.4,-.4Z',
] as const

export type Tone = keyof typeof TONES
export type Marker = { color: string; shape: string; hollow?: boolean }

export const SHAPE = {
  circle: SHAPES[0],
  square: SHAPES[1],
  diamond: SHAPES[3],
  cross: 'M-1,-1L1,1M-1,1L1,-1',
  bar: 'M0,-1.3V1.3',
  dashes: 'M-1.5,0H-.8M-.35,0H.35M.8,0H1.5',
}
export const SERIES_COLORS: string[] = SERIES.map(([light]) => light)
export const FONT = 'system-ui, -apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif'

export function tone(name: Tone): string {
  return TONES[name][0]
}

/** Colour and shape for the nth series. The two lists differ in length, so 56 series all look different. */
export function seriesMarker(index: number): Marker {
  return { color: SERIES_COLORS[index % SERIES.length] ?? tone('ink'), shape: SHAPES[index % SHAPES.length] ?? '' }
}

/** A CSS variable for each tone. Paper is always printed light. */
export function paletteStyles(): string {
  const variables = (scheme: 0 | 1): string =>
    Object.entries(TONES)
      .map(([name, colors]) => `--${name}:${colors[scheme]}`)
      .join(';')
  const swaps = [...Object.values(TONES), ...SERIES].map(
    ([light, dark]) => `svg [fill="${light}"]{fill:${dark}}svg [stroke="${light}"]{stroke:${dark}}`,
  )
  return `:root{${variables(0)}}
@media screen and (prefers-color-scheme:dark){:root{color-scheme:dark;${variables(1)}}${swaps.join('')}}`
}
