package place

import (
	"path"
	"strings"

	"belay/internal/guard/wordlist"
)

// Output is how surely a name marks build output or scratch files.
type Output uint8

// The degrees, from work to output.
const (
	Work          Output = iota
	IfIgnored            // output when git ignores it
	UnlessTracked        // output unless git tracks it
	Always
)

const (
	alwaysDirs = `node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .eggs *.egg-info htmlcov
		.ipynb_checkpoints .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .astro .docusaurus .expo .nyc_output
		.sass-cache .gradle .dart_tool .terraform .zig-cache .stack-work bower_components deriveddata cmakefiles`
	alwaysFiles = `*.pyc *.pyo *.o *.class *.tsbuildinfo .ds_store thumbs.db .coverage .eslintcache cmakecache.txt`
	likelyDirs  = `build _build .build dist out target obj coverage .cache cache tmp .tmp temp venv _site .output cmake-build-* build-* dist-*
		test-results playwright-report storybook-static zig-out dist-newstyle`
	likelyFiles = `*.log *.log.* *.tmp *.temp *.swp *.swo *~ *.orig *.rej *.bak *.pid *.out *.prof *.cache *.map *.obj *.a *.so *.dll *.dylib
		*.exe *.test *.gcda *.gcno *.aux .coverage.* coverage.* lcov.info junit*.xml`
	ignoredDirs = `bin lib vendor deps pods env logs log public site generated gen __generated__ release debug pkg reports artifacts output
		esm cjs .yarn .pnpm-store .bundle .serverless .vercel .netlify .wrangler cdk.out bazel-* *cache`
	ignoredFiles = `*.js *.mjs *.cjs *.d.ts *.css *.lock package-lock.json *.jar *.whl *.tgz *.wasm *.pb.go`
)

// OutputOf judges a path, counted from the repository's root, by every name in it.
func OutputOf(name string) Output {
	name = strings.ToLower(name)
	output := Work
	switch base := path.Base(name); {
	case wordlist.Matches(alwaysFiles, base):
		return Always
	case wordlist.Matches(likelyFiles, base):
		output = UnlessTracked
	case wordlist.Matches(ignoredFiles, base):
		output = IfIgnored
	}
	for part := range strings.SplitSeq(name, "/") {
		switch {
		case wordlist.Matches(alwaysDirs, part):
			return Always
		case wordlist.Matches(likelyDirs, part):
			output = UnlessTracked
		case wordlist.Matches(ignoredDirs, part):
			output = max(output, IfIgnored)
		}
	}
	return output
}
