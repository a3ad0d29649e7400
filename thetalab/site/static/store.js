// Where the browser keeps a tab's work between its documents, under each document's secret token.
// A browser that blocks site data keeps nothing.

const PATIENCE_MS = 24 * 3600 * 1000;
const BUILD = import.meta.url; // Another build could not read what this one has kept.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

let database;

async function stores() {
  database ??= done(
    Object.assign(indexedDB.open("thetalab"), {
      onupgradeneeded: ({ target }) => ["work", "digits"].forEach((name) => target.result.createObjectStore(name)),
    }),
  );
  const transaction = (await database).transaction(["work", "digits"], "readwrite");
  return { transaction, works: transaction.objectStore("work"), sets: transaction.objectStore("digits") };
}

// Digits are written only when they are new. Later records share them by their key.
export async function keep(token, work, digitsKey, digits) {
  const { transaction, works, sets } = await stores();
  works.put({ token, work, digitsKey, build: BUILD, time: Date.now() }, token);
  if (digits?.length) sets.put(digits, digitsKey);
  await done(transaction);
}

async function forgetOld({ works, sets }) {
  const wanted = new Set();
  for (const { token, time, digitsKey } of await done(works.getAll())) {
    if (Date.now() - time > PATIENCE_MS) works.delete(token);
    else wanted.add(digitsKey);
  }
  for (const key of await done(sets.getAllKeys())) if (!wanted.has(key)) sets.delete(key);
}

// What the latest of these documents has left: its work, its digits, and their key.
export async function recall(tokens) {
  try {
    const { works, sets } = await stores();
    const records = await Promise.all(tokens.map((token) => done(works.get(token))));
    const record = records.find((one) => one?.build === BUILD) ?? {};
    const digits = record.digitsKey && (await done(sets.get(record.digitsKey)));
    return { ...record, digits };
  } catch {
    return {};
  } finally {
    stores().then(forgetOld).catch(() => {});
  }
}
