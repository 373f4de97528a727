// Stands in for supercode's SDK, which cannot be installed. The orchestrator loads and saves its
// home through it. With SUPERCODE_BIN set, both calls go to that real supercode; without it, the
// bindings are kept here, in the same table and shape.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DatabaseSync } from 'node:sqlite';
import { emptyProfile, surfaceKeyString } from '../../../ir.mjs';

export class SupercodeHarnessClient {
  async orchestrationLoad(params) {
    return process.env.SUPERCODE_BIN ? askSupercode('load', params) : load(params.root);
  }

  async orchestrationSave(params) {
    if (process.env.SUPERCODE_BIN) return askSupercode('save', params);
    Object.values(params.orchestration.profiles).forEach(save);
  }

  async close() {}
}

async function askSupercode(verb, params) {
  const server = spawn(process.env.SUPERCODE_BIN, ['harness', 'serve'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise((resolve) => server.on('exit', resolve));
  const request = { jsonrpc: '2.0', id: 1, method: `harness.v1.orchestration.${verb}`, params };
  server.stdin.write(`${JSON.stringify(request)}\n`);
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result, error } = JSON.parse(line);
    if (id !== request.id) continue;
    server.stdin.end();
    await exited;
    if (error) throw new Error(error.message);
    return result;
  }
  throw new Error('supercode gave no reply');
}

function load(root) {
  const named = join(root, 'profiles');
  const folders = (existsSync(named) ? readdirSync(named) : []).map((name) => [name, join(named, name)]);
  const profiles = [['default', root], ...folders].map(([name, dir]) => [name, loadProfile(name, dir)]);
  return { orchestration: { root, profiles: Object.fromEntries(profiles) }, vault_keys: [] };
}

function loadProfile(name, dir) {
  const profile = emptyProfile(name, dir);
  if (!existsSync(join(dir, 'state.db'))) return profile;
  withDatabase(dir, (database) => {
    for (const row of database.prepare('SELECT entry_json FROM gateway_routing').all()) {
      const { slot, binding } = JSON.parse(row.entry_json).metadata.supercode;
      profile.bindings[slot] = binding;
    }
  });
  return profile;
}

function save({ dir, bindings }) {
  if (Object.keys(bindings).length === 0) return;
  mkdirSync(join(dir, 'sessions'), { recursive: true });
  const scope = realpathSync(join(dir, 'sessions'));
  withDatabase(dir, (database) => {
    database.exec(`BEGIN IMMEDIATE;
      CREATE TABLE IF NOT EXISTS gateway_routing (
        scope TEXT, session_key TEXT, entry_json TEXT, PRIMARY KEY (scope, session_key))`);
    const put = database.prepare('INSERT OR REPLACE INTO gateway_routing VALUES (?, ?, ?)');
    // Oldest first, so that a surface is left with its latest binding alone.
    const slots = Object.entries(bindings).sort(([, a], [, b]) => a.started_at.localeCompare(b.started_at));
    for (const [slot, binding] of slots) {
      put.run(scope, surfaceKeyString(binding.key), JSON.stringify({ metadata: { supercode: { slot, binding } } }));
    }
    database.exec('COMMIT');
  });
}

function withDatabase(dir, work) {
  const database = new DatabaseSync(join(dir, 'state.db'));
  try {
    database.exec('PRAGMA busy_timeout = 10000');
    work(database);
  } finally {
    database.close();
  }
}
