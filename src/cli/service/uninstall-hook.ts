/** The editor runs this once the extension has been removed. */
import { homeFolder } from '../../link/home.ts';
import { uninstallWithExtension } from './install.ts';

await uninstallWithExtension(homeFolder());
