const partsOf = (version: string): number[] => version.split(/\D+/).map(Number);

export function isNewer(version: string, than: string): boolean {
  const others = partsOf(than);
  const differences = partsOf(version).map((part, index) => part - (others[index] ?? 0));
  return (differences.find(Boolean) ?? 0) > 0;
}
