import type { GuideHost } from '../../src/schema/webview/guide.ts';
import { hostCalls } from '../controls/index.ts';

export const host = hostCalls<GuideHost>();
