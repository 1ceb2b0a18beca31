import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { seededRandom } from '../shared/seeded-random.js';

const VOCABULARY = 50_000;
const SYLLABLES = 'ba de ki lo mu ra sen tor vil pan gre sho fi nu zel cor'.split(' ');
const WORDS = Array.from({ length: VOCABULARY }, (_, rank) =>
  [...rank.toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join(''),
);

/** Writes one minified array of conversations, as ChatGPT does, and gives the number of messages in it. */
export async function writeChatGptExport(path: string, bytes: number): Promise<number> {
  const random = seededRandom(1);
  const file = await open(path, 'w');
  let messages = 0;
  for (let index = 0, written = 0; written < bytes; index += 1) {
    const turns = 2 * (1 + Math.floor(random() * 15));
    const json = JSON.stringify(conversation(index, turns, random));
    written += (await file.write(`${index === 0 ? '[' : ','}${json}`)).bytesWritten;
    messages += turns;
  }
  await file.write(']');
  await file.close();
  return messages;
}

function conversation(index: number, turns: number, random: () => number): object {
  const id = (node: number): string => uuid(`${index}/${node}`);
  const start = 1_700_000_000 + index * 600;
  const last = turns + 1;
  const nodes = Array.from({ length: last + 1 }, (_, node) => {
    const role = node === 1 ? 'system' : node % 2 === 0 ? 'user' : 'assistant';
    const length = role === 'assistant' ? 60 + random() * 400 : 5 + random() * 60;
    const message = {
      id: id(node),
      author: { role, name: null, metadata: {} },
      create_time: start + node * 20.5,
      update_time: null,
      content: { content_type: 'text', parts: [role === 'system' ? '' : prose(length, random)] },
      status: 'finished_successfully',
      end_turn: role === 'assistant',
      weight: 1,
      metadata: { request_id: id(-node), is_visually_hidden_from_conversation: role === 'system' },
      recipient: 'all',
      channel: null,
    };
    const links = { parent: node === 0 ? null : id(node - 1), children: node === last ? [] : [id(node + 1)] };
    return [id(node), { id: id(node), message: node === 0 ? null : message, ...links }];
  });
  const mapping = Object.fromEntries(nodes);
  return {
    title: prose(4, random),
    create_time: start,
    mapping,
    current_node: id(last),
    conversation_id: uuid(`${index}`),
  };
}

/** Words whose frequencies fall off with rank, as those of real text do. */
function prose(words: number, random: () => number): string {
  const word = (): string => `${WORDS[Math.floor(VOCABULARY ** random()) - 1]}${random() < 0.07 ? '.' : ''}`;
  return Array.from({ length: words }, word).join(' ');
}

function uuid(seed: string): string {
  return createHash('sha256')
    .update(seed)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
