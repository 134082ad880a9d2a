// Takes a picture of a report: npx tsx scripts/screenshot.ts PAGE.html PICTURE.png [--width 1000] [--height PX] [--dark] [--scale 2]
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { launchChromium } from '../test/real/browser.js'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: 'string', default: '1000' },
    height: { type: 'string' },
    scale: { type: 'string', default: '1' },
    dark: { type: 'boolean' },
  },
})
const [source, picture] = positionals
if (source === undefined || picture === undefined) {
  console.error(
    'Usage: tsx scripts/screenshot.ts PAGE.html PICTURE.png [--width PX] [--height PX] [--scale N] [--dark]',
  )
  process.exit(2)
}

const browser = await launchChromium()
try {
  const page = await browser.newPage({
    viewport: { width: Number(values.width), height: Number(values.height ?? 800) },
    deviceScaleFactor: Number(values.scale),
    colorScheme: values.dark ? 'dark' : 'light',
  })
  await page.goto(pathToFileURL(resolve(source)).href)
  await page.screenshot({ path: picture, fullPage: values.height === undefined })
} finally {
  await browser.close()
}
