import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
/** Without these, Chromium calls home at every start. */
const OFFLINE_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/** Starts the Chromium named in `TARE_CHROMIUM`, or the one on `PATH`. */
export function launchChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const executablePath =
    process.env.TARE_CHROMIUM ?? folders.flatMap((folder) => NAMES.map((name) => join(folder, name))).find(existsSync)
  if (executablePath === undefined) throw new Error('Chromium is not on PATH. Install it, or name it in TARE_CHROMIUM.')
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS })
}
