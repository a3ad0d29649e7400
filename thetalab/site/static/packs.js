// The site's large files are packed with gzip, so that they are small whether or not the host compresses them.

const FILES = new URL("..", import.meta.url);

export const addressOf = (name) => new URL(name, FILES).href;

// The file as it was before it was packed. `count` hears of the bytes as they arrive.
export async function unpacked(name, type = "", count = () => {}) {
  const kept = await self.caches?.match(addressOf(name)).catch(() => {}); // offline.js has unpacked it.
  if (kept) return new Response(kept.body, { headers: { "Content-Type": type } });
  const response = await fetch(addressOf(`${name}.pack`));
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      count(chunk.byteLength);
      stream.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

const MEMBER = { mark: 0x04034b50, sizeAt: 22, nameLengthAt: 26, nameAt: 30 }; // The head of each file in a zip.

// The name and the content of each file in a zip of our build's, which are not compressed one by one.
export function* unzip(buffer) {
  const view = new DataView(buffer);
  for (let at = 0; view.getUint32(at, true) === MEMBER.mark; ) {
    const name = new Uint8Array(buffer, at + MEMBER.nameAt, view.getUint16(at + MEMBER.nameLengthAt, true));
    const content = new Uint8Array(buffer, name.byteOffset + name.length, view.getUint32(at + MEMBER.sizeAt, true));
    yield [new TextDecoder().decode(name), content];
    at = content.byteOffset + content.length;
  }
}
