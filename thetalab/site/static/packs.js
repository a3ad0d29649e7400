// The site's large files are packed with gzip, so that they are small whether or not the host compresses them.

const FILES = new URL("..", import.meta.url);

export const addressOf = (name) => new URL(name, FILES).href;

// The file as it was before it was packed. `count` hears of the bytes as they arrive.
export async function unpacked(name, type, count = () => {}) {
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
