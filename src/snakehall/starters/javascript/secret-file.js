// Keeps a secret for each name, where `snakehall bot` and every starter look for it.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

// A whole class may have copies of this project, so nobody owns this name.
const GUEST_NAME = "{{NAME}}";

/**
 * Returns a path that any disk allows. Its number tells `Ana` from `ana`.
 * @param {string} name
 */
export function secretPath(name) {
  const folder = process.env.SNAKEHALL_SECRETS_DIR || join(homedir(), ".snakehall", "secrets");
  const number = Buffer.from(name).reduce((sum, byte) => (sum * 257 + byte) % 1_000_000_007, 0);
  const letters = name.replace(/[^A-Za-z0-9-]/g, "").slice(0, 32);
  return join(folder, `${letters}_${number}.txt`);
}

/**
 * Returns the name's secret, which is made the first time, and says where it is.
 * @param {string} name
 */
export function keptSecret(name) {
  if (name === GUEST_NAME) {
    console.log("Anyone may use this name. To keep one for yourself, give it: see README.md.");
    return undefined;
  }
  const path = secretPath(name);
  try {
    const secret = readOrMake(path);
    console.log(`The secret of ${name} is kept in ${path}`);
    return secret;
  } catch (error) {
    console.log(`Cannot keep a secret in ${path} (${error.message}).`);
    console.log("Anyone may take this name, unless you give a secret after it.");
    return undefined;
  }
}

/** @param {string} path */
function readOrMake(path) {
  const kept = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  if (kept) return kept;
  const secret = randomBytes(6).toString("hex");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, `${secret}\n`, { mode: 0o600 });
  return secret;
}
