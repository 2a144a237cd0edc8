import { matcher, type PathMatcher } from "@/lib/core/paths";
import type { Scope } from "@/lib/model/settings";

export const defaultTestGlobs = [
  "**/{test,tests,spec,__tests__,__snapshots__,__mocks__,__fixtures__,testdata}/**",
  "**/*.{test,spec}.*",
  "**/*{_test,-test,_spec}.*",
  "**/{test_*.py,conftest.py,tests.py}",
  "**/{test,test-*}.{js,cjs,mjs,ts,sh}",
  "**/*.snap",
];

export function testMatcher(scope: Scope): PathMatcher {
  return matcher(scope.tests?.length ? scope.tests : defaultTestGlobs);
}
