import type { Env } from '@aiq/os/env';
import type { ServiceSetting } from '@aiq/os/service/service';
import { installRoot, type Paths } from './paths.ts';

export const serviceSetting = (paths: Paths, env: Env): ServiceSetting => ({
  launcher: paths.launcher,
  dataDir: paths.data,
  configFile: paths.config,
  isDefaultData: paths.isDefaultData,
  templatesRoot: installRoot(),
  env,
});
