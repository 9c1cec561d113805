const ADDRESS = /\bhttps?:\/\/([^\s/?#"'`<>()]+)/gi;
/** Only endings that no common file has: `README.md` and `build.sh` are domain names too. */
export const BARE_NAME =
  /(?<![\w@./{}-])((?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|io|dev|info|co|uk|de|fr|nl|eu|ch|ca|au|jp)|www(?:\.[a-z\d-]+){2,})(?![\w{-]|\.[\w{])/gi;

/** The hosts that the author wrote out. One that a value helps to spell is not among them. */
export function hostsNamedIn(texts: string[]): string[] {
  const written = texts.flatMap((text) => [...text.matchAll(ADDRESS), ...text.matchAll(BARE_NAME)]);
  const hosts = written
    .map(([, host]) =>
      host!
        .replace(/^.*@/, '')
        .replace(/[.,;:!]+$/, '')
        .toLowerCase(),
    )
    .filter((host) => !/[{}*]/.test(host) && URL.canParse(`http://${host}`));
  // A site and its www redirect to each other.
  const withTwin = (host: string): string[] =>
    /\.[a-z]+$/.test(host)
      ? [host, host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`]
      : [host];
  return [...new Set(hosts.flatMap(withTwin))];
}
