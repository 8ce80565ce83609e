import { join } from 'node:path';
import { realPath } from '@aiq/os/files';
import type { Home } from '../../cli.ts';
import { type Project, projectFolder } from '../project.ts';
import { type Layer, type Settings, winner } from '../settings.ts';

/** The CLI asks before each write to its memory when the path goes through a link, so it is given the real one. */
export function memorySettings(home: Home, project: Project, layers: Layer[]): Settings {
  if (home.dir === home.shared || winner(layers, 'autoMemoryDirectory')) return {};
  return { autoMemoryDirectory: join(realPath(join(home.dir, 'projects')), projectFolder(project.root), 'memory') };
}
