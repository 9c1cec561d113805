import * as vscode from 'vscode';

/** The engine's calls that are under way in this window. */
export class Calls {
  private readonly open = new Map<string, vscode.CancellationTokenSource>();

  /** Rejects as soon as it is cancelled, even if the editor carries on with the work. */
  run<Result>(callId: string, work: (token: vscode.CancellationToken) => Promise<Result>): Promise<Result> {
    const source = new vscode.CancellationTokenSource();
    this.open.set(callId, source);
    return new Promise<Result>((resolve, reject) => {
      source.token.onCancellationRequested(() => reject(new vscode.CancellationError()));
      work(source.token).then(resolve, reject);
    }).finally(() => {
      this.open.delete(callId);
      source.dispose();
    });
  }

  cancel(callId: string): void {
    this.open.get(callId)?.cancel();
  }

  cancelAll(): void {
    for (const source of this.open.values()) source.cancel();
  }
}
