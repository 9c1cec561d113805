import type { FormHost } from '../../src/schema/webview/form.ts';
import { hostCalls } from '../controls/index.ts';

export const host = hostCalls<FormHost>();
