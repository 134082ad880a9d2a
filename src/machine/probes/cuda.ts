import { join } from 'node:path'
import type { LibraryHandle } from 'koffi'
import { runProgram } from '../../system/program.js'
import { loadLibrary } from '../native.js'
import { entriesOf } from '../sensors/sysfs.js'

/** The first visible GPU, through the driver's own library, which needs no toolkit. */
export type Gpu = {
  totalBytes: number
  allocate(bytes: number): bigint
  upload(address: bigint, values: Uint16Array): void
  download(address: bigint): number
  fill(address: bigint, byte: number, bytes: number): void
  finish(): void
}

const CUBLAS_NAMES = ['libcublas.so.13', 'libcublas.so.12', 'libcublas.so.11']

export async function openGpu(): Promise<Gpu> {
  const driver = (await loadLibrary(['libcuda.so.1']))?.library
  if (!driver) throw new Error("NVIDIA's driver library was not found")
  const [device, context, total] = [[0], [null], [0]]
  checked(driver, 'cuInit(uint32_t)')(0)
  checked(driver, 'cuDeviceGet(_Out_ int *, int)')(device, 0)
  checked(driver, 'cuDevicePrimaryCtxRetain(_Out_ void **, int)')(context, device[0])
  checked(driver, 'cuCtxSetCurrent(void *)')(context[0])
  checked(driver, 'cuDeviceTotalMem_v2(_Out_ size_t *, int)')(total, device[0])
  const allocate = checked(driver, 'cuMemAlloc_v2(void *, size_t)')
  const upload = checked(driver, 'cuMemcpyHtoD_v2(uint64_t, void *, size_t)')
  const download = checked(driver, 'cuMemcpyDtoH_v2(void *, uint64_t, size_t)')
  return {
    totalBytes: Number(total[0]),
    allocate: (bytes) => {
      const address = Buffer.alloc(8)
      allocate(address, bytes)
      return address.readBigUInt64LE()
    },
    upload: (address, values) => upload(address, values, values.byteLength),
    download: (address) => {
      const value = Buffer.alloc(2)
      download(value, address, 2)
      return value.readUInt16LE()
    },
    fill: checked(driver, 'cuMemsetD8_v2(uint64_t, uint8_t, size_t)'),
    finish: checked(driver, 'cuCtxSynchronize()'),
  }
}

/** From the system's paths, a toolkit, or the wheels that come with PyTorch. */
export async function loadCublas(): Promise<LibraryHandle> {
  const inFolders = (folders: string[]): string[] =>
    folders.flatMap((folder) => CUBLAS_NAMES.map((name) => join(folder, name)))
  const toolkits = [process.env.CUDA_HOME, process.env.CUDA_PATH, '/usr/local/cuda', '/opt/cuda']
  const loaded =
    (await loadLibrary([
      ...CUBLAS_NAMES,
      ...inFolders(toolkits.flatMap((home) => (home ? join(home, 'lib64') : []))),
    ])) ?? (await loadLibrary(inFolders(await wheelFolders())))
  if (!loaded) throw new Error('libcublas was not found')
  return loaded.library
}

/** A function that returns a status, made to throw on any but 0. */
export function checked(library: LibraryHandle, declaration: string): (...args: unknown[]) => void {
  const call = library.func(`int ${declaration}`)
  return (...args) => {
    const status = call(...args)
    if (status !== 0) throw new Error(`${declaration.split('(')[0]} gave error ${status}`)
  }
}

async function wheelFolders(): Promise<string[]> {
  const script = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")'
  const { stdout } = await runProgram([process.env.TARE_PYTHON || 'python3', '-I', '-c', script], { timeoutMs: 10_000 })
  const sites = stdout.split('\n').filter(Boolean)
  return sites.flatMap((site) => entriesOf(join(site, 'nvidia'), /^cu(blas|\d+)$/)).map((folder) => join(folder, 'lib'))
}
