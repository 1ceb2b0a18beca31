import { request } from 'node:http';
import { connect, type Socket } from 'node:net';

/** Fewer than a listening socket's backlog. */
const CONNECTIONS_PER_WAVE = 200;

/** Sends far more requests at once than a server queues, and counts the replies by status. */
export async function overload(url: string, requests: number): Promise<Record<string, number>> {
  const { hostname, port } = new URL(url);
  // Connected beforehand, as a proxy's would be, so that the requests reach the server and don't wait in the kernel.
  const sockets: Socket[] = [];
  while (sockets.length < requests) {
    const length = Math.min(CONNECTIONS_PER_WAVE, requests - sockets.length);
    sockets.push(...Array.from({ length }, () => connect(Number(port), hostname).on('error', () => {})));
    await recall(url, connect(Number(port), hostname));
  }
  const statuses: Record<string, number> = {};
  for (const status of await Promise.all(sockets.map((socket) => recall(url, socket)))) {
    statuses[status] = (statuses[status] ?? 0) + 1;
  }
  return statuses;
}

function recall(url: string, socket: Socket): Promise<string> {
  const options = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    createConnection: () => socket,
  };
  return new Promise((resolve) => {
    request(`${url}/v1/subjects/tenant0x/recall`, options, (response) =>
      resolve(`${response.resume().statusCode}`),
    )
      .on('error', () => resolve('no reply'))
      .end(JSON.stringify({ query: `maps ${Math.random()}` }));
  });
}
