/** Writes and reads rescue files. Nothing here needs Python, so it works when Python cannot start. */
import { download } from "../files/download";
import { pack, unpack } from "../files/zip";
import { type StoredFile, under, withDatabase } from "../storage/database";

const FORMAT = 1;
const MANIFEST = "trailkeep-rescue.json";

type Stored = Record<string, unknown>;
type Tables = Record<string, Record<string, Stored>>;

/** What a running app knows beyond what is stored, because storage refused it. */
export interface Unkept {
  records: [string, string, string | null][];
  readFile(hash: string): Promise<Blob | undefined>;
}

async function storedFile(hash: string): Promise<Blob | undefined> {
  const file = await withDatabase((database) => database.get("files", hash));
  return file && new Blob([file.bytes], { type: file.type });
}

async function allTables(unkept: Unkept["records"]): Promise<Tables> {
  const stored = await withDatabase(async (database) => {
    const { store } = database.transaction("records");
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return keys.map(([table, key], index) => [table, key, values[index]] as const);
  }).catch((error) => {
    if (unkept.length) return []; // With storage down, what is in memory is still worth saving.
    throw error;
  });
  const tables: Tables = {};
  for (const [table, key, json] of [...stored, ...unkept]) {
    tables[table] ??= {};
    if (json === null) delete tables[table][key];
    else tables[table][key] = JSON.parse(json);
  }
  return tables;
}

/** What the app still shows of a route that was withdrawn. If access returns, the rest is fetched again. */
function titleOnly(route: Stored): Stored {
  const content = { kind: "route", title: (route.content as Stored).title };
  const head = route.head && { ...route.head, description: "", path_summary: null, translations: {} };
  return { ...route, content, head, content_version: 0, version: null, removed: {} };
}

/** Every route that is not safe on the server, whole. It errs towards too much: Python sorts it out on opening. */
function atRisk({ routes = {}, outbox = {}, tray = {}, suggestions = {}, ...others }: Tables): Tables {
  const changed = new Set(Object.values({ ...outbox, ...tray }).map((record) => record.route_id));
  const chosen = Object.entries(routes)
    .filter(([id, route]) => route.local || (route.lost && !route.withdrawn_at) || changed.has(id))
    .map(([id, route]) => [id, route.withdrawn_at ? titleOnly(route) : route] as const);
  const stations = chosen
    .filter(([, route]) => !route.withdrawn_at)
    .map(([id]) => [`stations/${id}`, others[`stations/${id}`] ?? {}]);
  const withoutKeys = Object.entries(outbox).map(([id, change]) => [id, { ...change, lock: null }]);
  return {
    routes: Object.fromEntries(chosen),
    outbox: Object.fromEntries(withoutKeys),
    tray,
    suggestions,
    ...Object.fromEntries(stations),
  };
}

/** False if there is nothing to rescue. */
export async function downloadRescue(
  unkept: Unkept = { records: [], readFile: storedFile },
): Promise<boolean> {
  const tables = atRisk(await allTables(unkept.records));
  if (!Object.keys({ ...tables.routes, ...tables.suggestions }).length) return false;
  const zip = pack();
  const listed = JSON.stringify(tables);
  const types: Record<string, string> = {};
  const add = async (name: string, file?: Blob) => {
    if (!file?.size) return;
    types[name] = file.type;
    await zip.add(name, file);
  };
  for (const hash of new Set(listed.match(/\b[0-9a-f]{64}\b/g)))
    await add(`files/${hash}`, await unkept.readFile(hash));
  for (const take of Object.values(tables.outbox).flatMap((change) => change.takes as string[])) {
    const pieces = await withDatabase((database) => database.getAll("takes", under(take))).catch(() => []);
    await add(
      `takes/${take}`,
      new Blob(
        pieces.map((piece) => piece.bytes),
        { type: pieces[0]?.type },
      ),
    );
  }
  await zip.add(MANIFEST, JSON.stringify({ format: FORMAT, types, tables }));
  const name = `trailkeep-rescue-${new Date().toISOString().slice(0, 16).replace(/[T:]/g, "-")}.zip`;
  download(await zip.close(), name);
  return true;
}

export interface Archive {
  manifest: string;
  /** Each is read only when it is asked for. */
  parts: { folder: string; name: string; read(): Promise<StoredFile> }[];
}

/** Takes the file also as a system leaves it that has unpacked it into a folder and packed it again. */
export async function readRescue(file: Blob): Promise<Archive> {
  const files = await unpack(file);
  const entry = files.find(({ name }) => name.split("/").at(-1) === MANIFEST);
  if (!entry) throw new Error("No manifest");
  const manifest = new TextDecoder().decode(await entry.read());
  const { types = {} } = JSON.parse(manifest);
  const parts = files.flatMap((part) => {
    const [path, folder, name] = part.name.match(/(files|takes)\/([0-9a-f-]+(?:\.[\w-]+)?)$/) ?? [];
    const read = async () => ({ bytes: await part.read(), type: String(types[path ?? ""] ?? "") });
    return path ? [{ folder, name, read }] : [];
  });
  return { manifest, parts };
}
