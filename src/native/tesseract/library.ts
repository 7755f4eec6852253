import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { LibraryHandle } from "koffi";

/** A pointer to a TessBaseAPI, which serves one thread at a time. */
export type Handle = bigint;

/** The part of libtesseract's C interface that we use. What takes time runs on a worker thread. */
export interface Library {
  version: string;
  /** A handle that prints nothing. */
  create(): Handle;
  /** Loads the data of languages such as `eng`, and returns those that it found. With none, reading would crash. */
  load(handle: Handle, languages: string[]): Promise<string[]>;
  /** Reads a grey picture as one line. Null if it failed. */
  readTsv(handle: Handle, grey: Uint8Array, width: number, height: number): Promise<string | null>;
  destroy(handle: Handle): void;
}

const LSTM_ONLY = 1;
/** The picture goes to the network as it is, with no search for blocks and lines. */
const RAW_LINE = 13;

const isWindows = process.platform === "win32";
const INSTALLERS = isWindows
  ? "`winget install UB-Mannheim.TesseractOCR`"
  : "`apt install libtesseract5 tesseract-ocr-eng` (Debian, Ubuntu), `dnf install tesseract` (Fedora), `brew install tesseract`";

const INSTALL_ADVICE = `Install it with ${INSTALLERS} or \`conda install -c conda-forge tesseract\`, or set REPRISE_TESSERACT_PATH to the library's file.`;

const FILE_NAMES: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["libtesseract.5.dylib", "libtesseract.dylib"],
  win32: ["libtesseract-5.dll", "tesseract55.dll"],
};
// Fedora's file carries the minor version too.
const UNIX_NAMES = ["5", "5.5", "5.4", "5.3", "4"].map((version) => `libtesseract.so.${version}`);

function placesToLook({
  REPRISE_TESSERACT_PATH,
  CONDA_PREFIX,
  HOMEBREW_PREFIX,
}: NodeJS.ProcessEnv): string[] {
  if (REPRISE_TESSERACT_PATH) return [REPRISE_TESSERACT_PATH];
  const names = FILE_NAMES[process.platform] ?? [...UNIX_NAMES, "libtesseract.so"];
  if (isWindows) {
    // A bare name would also be looked for in the working folder, which may be a stranger's.
    const under = (root: string | undefined, folder: string) => (root ? [join(root, folder)] : []);
    const folders = [
      ...under(CONDA_PREFIX, "Library\\bin"),
      ...under(process.env.PROGRAMFILES, "Tesseract-OCR"),
      ...under(process.env.LOCALAPPDATA, "Programs\\Tesseract-OCR"),
      ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute),
    ];
    return folders.flatMap((folder) => names.map((name) => join(folder, name))).filter(existsSync);
  }
  const prefixes = [
    CONDA_PREFIX,
    HOMEBREW_PREFIX,
    "/opt/homebrew",
    "/usr/local",
    "/home/linuxbrew/.linuxbrew",
  ];
  const files = prefixes.flatMap((prefix) => (prefix ? names.map((name) => join(prefix, "lib", name)) : []));
  return [...names, ...files.filter((file) => existsSync(file))];
}

export async function openLibrary(): Promise<Library> {
  const { default: koffi } = await import("koffi");
  const places = placesToLook(process.env);
  for (const place of places) {
    try {
      return bind(
        koffi,
        withoutThreads(() => koffi.load(place)),
        dataBeside(place),
      );
    } catch {
      // The next place may have it.
    }
  }
  const where = places.length === 1 ? ` from ${places.join()}` : "";
  throw new Error(`Text cannot be read, because libtesseract could not be loaded${where}. ${INSTALL_ADVICE}`);
}

/** OpenMP's threads spin for longer than a line takes. It reads its limit once, as it loads. */
function withoutThreads(load: () => LibraryHandle): LibraryHandle {
  const before = process.env.OMP_THREAD_LIMIT;
  process.env.OMP_THREAD_LIMIT = "1";
  try {
    return load();
  } finally {
    if (before === undefined) delete process.env.OMP_THREAD_LIMIT;
    else process.env.OMP_THREAD_LIMIT = before;
  }
}

/** A library that was installed under a prefix of its own may not know where that is. */
function dataBeside(library: string): string | null {
  if (process.env.TESSDATA_PREFIX || !isAbsolute(library)) return null;
  const places = ["../share/tessdata", ...(isWindows ? ["tessdata", "../../share/tessdata"] : [])];
  return places.map((place) => join(dirname(library), place)).find(existsSync) ?? null;
}

function bind(
  koffi: Pick<typeof import("koffi"), "decode" | "sizeof">,
  library: LibraryHandle,
  dataFolder: string | null,
): Library {
  const now = <Result>(prototype: string) => library.func(prototype) as (...args: unknown[]) => Result;
  const later = <Result>(prototype: string) => {
    const native = library.func(prototype);
    return (...args: unknown[]) =>
      new Promise<Result>((resolve, reject) => {
        native.async(...args, (error: Error | null, result: Result) =>
          error ? reject(error) : resolve(result),
        );
      });
  };
  const create = now<Handle>("void *TessBaseAPICreate()");
  const set = now<number>("int TessBaseAPISetVariable(void *, const char *, const char *)");
  const init = later<number>("int TessBaseAPIInit2(void *, const char *, const char *, int)");
  const setMode = now<void>("void TessBaseAPISetPageSegMode(void *, int)");
  const loaded = now<bigint>("void *TessBaseAPIGetLoadedLanguagesAsVector(void *)");
  const setImage = now<void>("void TessBaseAPISetImage(void *, const uint8_t *, int, int, int, int)");
  const tsv = later<bigint | null>("void *TessBaseAPIGetTsvText(void *, int)");
  const freeText = now<void>("void TessDeleteText(void *)");
  const freeTexts = now<void>("void TessDeleteTextArray(void *)");

  return {
    version: now<string>("const char *TessVersion()")(),
    create() {
      const handle = create();
      set(handle, "debug_file", devNull);
      return handle;
    },
    async load(handle, languages) {
      if ((await init(handle, dataFolder, languages.join("+"), LSTM_ONLY)) !== 0) return [];
      setMode(handle, RAW_LINE);
      set(handle, "tessedit_do_invert", "0");
      set(handle, "user_defined_dpi", "300");

      const list = loaded(handle);
      const names: string[] = [];
      for (let offset = 0; ; offset += koffi.sizeof("void *")) {
        const name = koffi.decode(list, offset, "const char *") as string | null;
        if (name === null) break;
        names.push(name);
      }
      freeTexts(list);
      return names;
    },
    async readTsv(handle, grey, width, height) {
      setImage(handle, grey, width, height, 1, width);
      const text = await tsv(handle, 0);
      if (!text) return null;
      const table = koffi.decode(text, "char", -1) as string;
      freeText(text);
      return table;
    },
    destroy: now<void>("void TessBaseAPIDelete(void *)"),
  };
}
