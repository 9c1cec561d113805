/** `usage` is a wrong or ambiguous request; `offline` means that no engine answered. */
export type UserErrorCode = 'usage' | 'conflict' | 'offline' | 'failed';

/** An error whose message is written for the user. It keeps its code across the RPC. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly code: UserErrorCode = 'failed',
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is a file',
  EACCES: 'permission is denied',
  EEXIST: 'it exists already. Name another file, or remove it',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not saved as UTF-8',
};

/** Why a file that the user named could not be read or written. */
export function fileFaultOf(error: unknown): string {
  return FILE_FAULTS[codeOf(error) ?? ''] ?? messageOf(error);
}
