import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface FakeHub {
  url: string;
  /** Each download, as its file's path and the byte that it began at. */
  downloads: [string, number][];
  /** Return true to answer a download yourself. */
  intercept?: (path: string, body: Buffer, response: ServerResponse) => unknown;
  close(): void;
}

/** A model hub on this machine that holds one model, `acme/tiny`. */
export async function startFakeHub(files: Record<string, Buffer>): Promise<FakeHub> {
  const revision = 'a'.repeat(40);
  const server = createServer((request, response) => {
    if (request.url === '/api/models/acme/tiny') {
      const siblings = Object.keys(files).map((rfilename) => ({ rfilename }));
      return response.end(JSON.stringify({ sha: revision, siblings }));
    }
    const path = request.url?.split(`/acme/tiny/resolve/${revision}/`)[1] ?? '';
    const file = files[path];
    if (!file) return response.writeHead(401).end();
    if (request.method === 'HEAD') {
      const gitHash = createHash('sha1').update(`blob ${file.length}\0`).update(file).digest('hex');
      return response.writeHead(200, { etag: `"${gitHash}"` }).end();
    }
    const [offset = 0, last = file.length] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const body = file.subarray(offset, last + 1);
    hub.downloads.push([path, offset]);
    response.statusCode = request.headers.range ? 206 : 200;
    response.setHeader('content-length', body.length);
    return hub.intercept?.(path, body, response) || response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub: FakeHub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    downloads: [],
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return hub;
}
