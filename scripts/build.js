import { createHash } from 'node:crypto';
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { thirdPartyNotices } from './lib/notices.js';

const { version } = JSON.parse(await readFile('package.json', 'utf8'));

/** Checked definitions are cached on disk; any change to the checking code must void that cache. */
async function schemaFingerprint() {
  const hash = createHash('sha256');
  const files = await readdir('src/schema', { recursive: true });
  for (const file of files.filter((name) => name.endsWith('.ts')).toSorted()) {
    hash.update(await readFile(`src/schema/${file}`));
  }
  return hash.update(await readFile('package-lock.json')).digest('hex');
}

const common = {
  bundle: true,
  minify: !process.argv.includes('--debug'),
  metafile: true,
  sourcemap: 'linked',
  logLevel: 'warning',
  define: { BUILD: JSON.stringify({ version, schemaFingerprint: await schemaFingerprint() }) },
};
const node = { ...common, platform: 'node', target: 'node20.19', mainFields: ['module', 'main'] };

/** Left external, the editor's whole API would be copied at activation, once for each file that imports it. */
const sharedVscode = {
  name: 'shared-vscode',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ namespace }) =>
      namespace === 'shared' ? { external: true } : { path: 'vscode', namespace: 'shared' },
    );
    bundler.onLoad({ filter: /^/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode'" }));
  },
};

/**
 * Importing one of Node's modules loads all that it would load on demand: with `node:http`, a whole
 * `fetch` and WebSocket client. Requiring it doesn't.
 */
const requiredBuiltins = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}')`,
    }));
  },
};

/**
 * Each set of files that the lazy parts share becomes a chunk, and each chunk costs a millisecond to load.
 * So all of the engine's lazy parts are made to import its whole core, which then stays in one piece.
 */
const wholeEngine = {
  name: 'whole-engine',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer, resolveDir }) =>
      kind === 'dynamic-import' && importer.startsWith(resolve('src/engine'))
        ? { path: relative('.', resolve(resolveDir, path)), namespace: 'lazy' }
        : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'lazy' }, ({ path }) => ({
      contents: `import './src/engine/engine.ts'; export * from ${JSON.stringify(`./${path}`)}`,
      resolveDir: '.',
    }));
  },
};

/** For completion and checking in the editor's YAML files. */
async function writeJsonSchemas() {
  const { outputFiles } = await build({
    ...node,
    entryPoints: ['src/schema/json-schema.ts'],
    format: 'esm',
    sourcemap: false,
    write: false,
  });
  const { jsonSchemas } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    await writeFile(`dist/schemas/${name}.schema.json`, JSON.stringify(schema));
  }
}

await rm('dist', { recursive: true, force: true });
await mkdir('dist/schemas', { recursive: true });
const bundles = Promise.all([
  build({
    ...node,
    entryPoints: { extension: 'src/extension.ts', spawner: 'src/engine/processes/spawner-main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    plugins: [sharedVscode],
  }),
  // Split, so that heavy libraries load on first use. Chunks sit beside the entries and the wasm.
  build({
    ...node,
    entryPoints: {
      cli: 'src/cli/main.ts',
      worker: 'src/link/owner/worker.ts',
      uninstall: 'src/cli/service/uninstall-hook.ts',
    },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    plugins: [requiredBuiltins, wholeEngine],
    banner: {
      js: 'const require=process.getBuiltinModule("module").createRequire(import.meta.url),__filename=import.meta.filename,__dirname=import.meta.dirname;',
    },
  }),
  build({
    ...common,
    entryPoints: {
      form: 'webview-ui/form/main.tsx',
      history: 'webview-ui/results/history/main.tsx',
      run: 'webview-ui/results/run/main.tsx',
      guide: 'webview-ui/guide/main.tsx',
    },
    outdir: 'dist/webview',
    format: 'esm',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  }),
]);
await Promise.all([
  bundles.then(thirdPartyNotices).then((text) => writeFile('dist/THIRD-PARTY-NOTICES.txt', text)),
  copyFile('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm'),
  writeJsonSchemas(),
]);
