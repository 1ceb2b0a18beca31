import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SedimentError } from '../../memory/errors.js';
import {
  CHECKPOINT,
  CONVERSION,
  isTrained,
  type ModelRole,
  modelCache,
  pinnedReleases,
  type Release,
  WEIGHT_FILES,
} from './catalog.js';
import { chooseWeights } from './hub.js';

/** Where a model's files are, or will be once it is fetched. */
export interface ModelFiles {
  name: string;
  /** Changes whenever the model's outputs would. */
  id: string;
  folder: string;
  /** The ONNX file to run. */
  graph: string;
  /** The checkpoint that `graph` is converted from, when the model has no ONNX file of its own. */
  checkpoint?: string;
  /** The weights that the conversion adds to the checkpoint. */
  adapter?: string;
  /** Absent for a folder of the user's, which we never write to. */
  release?: Release;
}

const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const FINGERPRINT_SAMPLES = 64;
const FINGERPRINT_SAMPLE_BYTES = 4096;

/** Finds a model without the network. Gives nothing for a name on the hub whose revision isn't known yet. */
export function findModel(name: string): ModelFiles | undefined {
  const pinned = pinnedReleases.get(name);
  if (pinned) return filesOfRelease(name, pinned);

  const folder = resolve(name.replace(/^~(?=[\\/])/, homedir()));
  if (name && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return filesOfFolder(folder);
  if (!HUB_NAME.test(name)) {
    throw new SedimentError(
      'invalid_input',
      `"${name}" is neither a folder nor a model's name such as "intfloat/e5-small-v2".`,
    );
  }
  const record = releaseRecord(name);
  return existsSync(record) ? filesOfRelease(name, JSON.parse(readFileSync(record, 'utf8'))) : undefined;
}

/** A model's files as a role needs them: a trained role has a graph of its own, with its adapter merged in. */
export function inRole(files: ModelFiles, role: ModelRole | undefined): ModelFiles {
  if (!isTrained(role)) return files;
  if (!files.checkpoint)
    throw new SedimentError(
      'invalid_input',
      `The ${role} needs a base with a ${CHECKPOINT}, and "${files.name}" has none.`,
    );
  const adapter = fileURLToPath(new URL(`../../../adapters/${role}.safetensors`, import.meta.url));
  const version = `${role}-${fingerprint(adapter)}`;
  const graph = join(dirname(files.graph), `${version}.${CONVERSION}.onnx`);
  return { ...files, id: `${files.id}+${version}`, graph, adapter };
}

/** The file that pins a model at the revision that was first downloaded. */
export function releaseRecord(name: string): string {
  return join(modelCache(), name.replace('/', '--'), 'release.json');
}

export function filesOfRelease(name: string, release: Release): ModelFiles {
  const folder = join(releaseRecord(name), '..', release.revision);
  const weights = WEIGHT_FILES.find((path) => release.files.some((file) => file.path === path)) ?? CHECKPOINT;
  return { ...withGraph(name, `${name}@${release.revision.slice(0, 8)}`, folder, weights, folder), release };
}

function filesOfFolder(folder: string): ModelFiles {
  const weights = chooseWeights(folder, (path) => existsSync(join(folder, path)));
  const print = fingerprint(join(folder, weights));
  return withGraph(
    folder,
    `${basename(folder)}@${print}`,
    folder,
    weights,
    join(modelCache(), '_converted', print),
  );
}

function withGraph(name: string, id: string, folder: string, weights: string, output: string): ModelFiles {
  if (weights !== CHECKPOINT) return { name, id, folder, graph: join(folder, weights) };
  const graph = join(output, `model.${CONVERSION}.onnx`);
  return { name, id: `${id}.${CONVERSION}`, folder, graph, checkpoint: join(folder, weights) };
}

/** Samples the weights, since reading all of them would slow every start, and training changes them throughout. */
function fingerprint(path: string): string {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const hash = createHash('sha256').update(String(size));
    const sample = Buffer.alloc(FINGERPRINT_SAMPLE_BYTES);
    for (let index = 0; index <= FINGERPRINT_SAMPLES; index++) {
      const position = Math.floor((Math.max(0, size - sample.length) * index) / FINGERPRINT_SAMPLES);
      hash.update(sample.subarray(0, readSync(file, sample, 0, sample.length, position)));
    }
    return hash.digest('hex').slice(0, 12);
  } finally {
    closeSync(file);
  }
}

/** The files of a release that have yet to be downloaded. A checkpoint is not needed once it is converted. */
export function missingFiles({ release, folder, graph }: ModelFiles): Release['files'] {
  const isMissing = (path: string): boolean =>
    !existsSync(join(folder, path)) && !(path === CHECKPOINT && existsSync(graph));
  return release?.files.filter((file) => isMissing(file.path)) ?? [];
}

export function isReady(files: ModelFiles): boolean {
  return existsSync(files.graph) && missingFiles(files).length === 0;
}
