// node message.mjs ROOT PROFILE SURFACE WORKER_SESSION
// Has the real reducer take in one chat message, and the start of the worker that it asks for.
import { closeWorld, events, keyFromString, load, save, step } from './index.mjs';

const [root, profile, surface, workerSession] = process.argv.slice(2);
const { state } = await load(root);
const key = keyFromString(surface);
const at = new Date().toISOString();

// Admitted and given a worker for this one message; neither setting is saved.
const owner = state.profiles[profile];
const saved = { access: owner.access, worker: owner.worker };
owner.access = { ...owner.access, policy: { [key.platform]: 'open' } };
owner.worker = { harness: 'codex' };
step(state, events.inbound({ profile, key, sender: 'someone', text: 'hello', at }));
step(state, events.worker({ profile, keyString: surface, ev: { kind: 'started', runtime_id: workerSession }, at }));
Object.assign(owner, saved);

await save(state);
await closeWorld();
