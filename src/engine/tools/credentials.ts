/** Paths that no model may see. They are matched in lower case, with forward slashes. */

const FOLDERS =
  /\/(?:\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.docker|\.password-store|\.config\/(?:gh|gcloud|op|rclone|github-copilot)|\.local\/share\/keyrings|library\/keychains)(?:\/|$)/;
const FILES =
  /\/(?:\.envrc|\.dev\.vars|[._]netrc|\.npmrc|\.yarnrc\.yml|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.vault-token|\.\w+_history|\.git\/(?:.+\/)?config|\.codex\/auth\.json|opencode\/auth\.json|oauth_creds\.json|\.?credentials(?:\.(?:json|toml|ya?ml|xml|csv))?|secrets?\.(?:json|toml|ya?ml)|(?:client_secret|service[-_]account)[^/]*\.json|id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][^/.]*)?|login data|logins\.json|key4\.db)$/;
const ENDINGS = /\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$/;
const ENV_FILES = /\/\.env[._-](?!(?:example|sample|template|dist)$)[^/]*$/;
/** A process's environment and memory are files here. */
const SYSTEM = /^\/(?:proc|sys|dev(?!\/shm\/))(?:\/|$)/;

/** Windows takes `.env.`, `.env ` and `.env::$DATA` for `.env`, and most disks ignore case. */
export function plainSpelling(path: string): string {
  return path
    .toLowerCase()
    .split(/[/\\]/)
    .map((name) => name.replace(/(?<=..):.*$/, '').replace(/(?<=[^. ])[. ]+$/, ''))
    .join('/');
}

export function holdsCredentials(path: string): boolean {
  const plain = plainSpelling(path);
  return [FOLDERS, FILES, ENDINGS, ENV_FILES, SYSTEM].some((pattern) => pattern.test(plain));
}

export function holdsPrivateKey(text: string): boolean {
  return /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+(?:[\w+/]{40}|Proc-Type|Version|Comment)/.test(
    text,
  );
}
