import type { Env } from '@aiq/providers/provider';
import { installRoot, type Paths } from '@aiq/store/paths';
import type { ServiceSetting } from './os/service.ts';

export const serviceSetting = (paths: Paths, env: Env): ServiceSetting => ({
  launcher: paths.launcher,
  dataDir: paths.data,
  configFile: paths.config,
  isDefaultData: paths.isDefaultData,
  templatesRoot: installRoot(),
  env,
});
