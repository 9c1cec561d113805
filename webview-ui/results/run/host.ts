import type { RunHost } from '../../../src/schema/webview/results.ts';
import { hostCalls } from '../../controls/index.ts';

export const host = hostCalls<RunHost>();
