import type { Ecosystem } from "./ecosystem";

/** What belongs to no one language, and the little that is known of Ruby and PHP. */
export const others: Ecosystem = {
  lockFile: /^\w+\.lock$/,
  cache: /^\.cache$/,
  installInput: /(^|\/)(Gemfile|composer\.json)$|\.patch$|(^|\/)(vendor|third_party)\//,
  installed: /(^|\/)vendor$/,
  vendorMark: /autoload\.php|bundle\/.*/,
  module: /\.(rb|json)$/,
  busyPort: /[Aa]ddress already in use/,
  chatter: /^make(\[\d+\])?: /,
  configuration: [
    "**/loopboard.json",
    "{.github/workflows,.github/actions,.circleci,.ci,.buildkite}/**",
    "{.gitlab-ci.yml,.travis.yml,azure-pipelines.yml,Jenkinsfile,.pre-commit-config.yaml}",
  ],
  tests: [
    "**/{test,tests,spec}/**",
    "**/*.{test,spec}.*",
    "**/*{_test,-test,_spec}.*",
    "**/{test,test-*}.sh",
    "**/*.snap",
  ],
  litter: [".DS_Store", "loopboard-report.xml", "loopboard-report.json"],
  folderMarks: ["CACHEDIR.TAG"],
};
