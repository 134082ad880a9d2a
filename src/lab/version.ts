export { tareVersion } from '../system/package-files.js'
