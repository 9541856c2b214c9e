// Many files as one tar. A Blob only refers to its files, so nothing is read until it is sent.

const BLOCK = 512;
const encoder = new TextEncoder();
const padding = (size) => new Uint8Array(-size & (BLOCK - 1));

function header(type, size) {
  const block = new Uint8Array(BLOCK);
  const put = (text, at) => block.set(encoder.encode(text), at);
  put("file", 0);
  put("0000644", 100);
  put((size < 8 ** 11 ? size : 0).toString(8).padStart(11, "0"), 124);
  put("        ", 148); // the checksum counts its own field as spaces
  put(type, 156);
  put("ustar\u000000", 257);
  put(`${block.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0")}\0`, 148);
  return block;
}

/** A PAX record starts with its own length, digits included. */
function record(key, value) {
  const rest = ` ${key}=${value}\n`;
  const bytes = encoder.encode(rest).length;
  return `${bytes + String(bytes + String(bytes).length).length}${rest}`;
}

/** `entries` are `{path, file}`. */
export function tar(entries) {
  const parts = entries.flatMap(({ path, file }) => {
    const records = encoder.encode(record("path", path) + record("size", file.size));
    return [header("x", records.length), records, padding(records.length), header("0", file.size), file, padding(file.size)];
  });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}
