import * as vscode from 'vscode';
import { instructionsFor } from '../../link/assistant/instructions.ts';
import { messageOf } from '../../schema/errors.ts';
import { isObject } from '../../schema/json.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { workspaceFolders } from '../folders.ts';
import { converse } from './tool-loop.ts';
import type { Wording } from './wording.ts';

const MOST_LISTED = 50;
const TURNS_REMEMBERED = 20;

function earlierMessages({ history }: vscode.ChatContext): vscode.LanguageModelChatMessage[] {
  return history.slice(-TURNS_REMEMBERED).flatMap((turn) => {
    if (turn instanceof vscode.ChatRequestTurn)
      return vscode.LanguageModelChatMessage.User(
        turn.command ? `/${turn.command} ${turn.prompt}` : turn.prompt,
      );
    const text = turn.response
      .map((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : ''))
      .join('');
    return text.trim() === '' ? [] : vscode.LanguageModelChatMessage.Assistant(text);
  });
}

/** Answers `@unprompted`. */
export class Participant {
  constructor(
    private readonly api: EngineApi,
    private readonly wording: Wording,
  ) {}

  readonly handle: vscode.ChatRequestHandler = async (request, context, stream, token) => {
    const prompt = request.prompt.trim();
    try {
      if (request.command === 'create') await this.create(prompt, stream);
      else if (request.command === 'list' || prompt === '') await this.list(stream);
      else await this.answer(request, context, stream, token);
      return {};
    } catch (error) {
      // The chat draws this as Markdown.
      return { errorDetails: { message: this.wording.plainMarkdown(messageOf(error)) } };
    }
  };

  private async create(description: string, stream: vscode.ChatResponseStream): Promise<void> {
    await vscode.commands.executeCommand('unprompted.create', description === '' ? {} : { description });
    stream.markdown('The form is open. Nothing is saved until you say so.');
  }

  private async list(stream: vscode.ChatResponseStream): Promise<void> {
    const { plainMarkdown, stateOf } = this.wording;
    const rows = await this.api.list();
    if (rows.length === 0) {
      stream.markdown('You have no automations yet. Describe one here, or start from an idea.');
      return stream.button({ title: 'Browse Ideas', command: 'unprompted.browseIdeas' });
    }
    const lines = rows.slice(0, MOST_LISTED).map((row) => {
      const heading = [
        `**${plainMarkdown(row.name, 80)}**`,
        ...stateOf(row).map((part) => plainMarkdown(part)),
      ];
      return `- ${heading.join(' · ')}  \n  ${plainMarkdown(row.problem ?? row.sentence, 200)}\n`;
    });
    stream.markdown(lines.join(''));
    if (rows.length > MOST_LISTED)
      stream.button({ title: `Show All ${rows.length}`, command: 'unprompted.automations.focus' });
  }

  private async answer(
    request: vscode.ChatRequest,
    context: vscode.ChatContext,
    stream: vscode.ChatResponseStream,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const { User } = vscode.LanguageModelChatMessage;
    const folders = vscode.workspace.isTrusted ? workspaceFolders() : [];
    const attached = request.references
      .map(({ value }) => (value instanceof vscode.Location ? value.uri : value))
      .flatMap((value) => (value instanceof vscode.Uri ? value.fsPath : []));
    const instructions = instructionsFor(await this.api.list(), { now: new Date(), folders, attached });
    const proposals = new Map<string, string>();
    try {
      await converse([User(instructions), ...earlierMessages(context), User(request.prompt)], {
        request,
        stream,
        token,
        whileChatting: (work) => this.whileChatting(work),
        onProposed(result) {
          if (isObject(result) && result.waits_for_approval)
            proposals.set(String(result.key), String(result.name));
        },
      });
    } finally {
      for (const [key, name] of proposals) {
        const title = `Review "${this.wording.plainLabel(name, 40)}"…`;
        stream.button({ title, command: 'unprompted.review', arguments: [key] });
      }
    }
  }

  /** Only the model's own time counts: a confirmation that nobody answers must hold no run back. */
  private async whileChatting<Result>(work: () => Promise<Result>): Promise<Result> {
    const tell = (chatting: boolean): void => void this.api.setChatting(chatting).catch(() => undefined);
    tell(true);
    try {
      return await work();
    } finally {
      tell(false);
    }
  }
}
