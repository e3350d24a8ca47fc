// Package e2e tests the built programs together with a real browser and real
// coding agents, whose model is a script. Only the model and S3 are faked.
//
// The tests need Linux, and on the PATH curl, git, ip, unshare, chromium, caddy,
// sqlite3, node, claude, codex, opencode and gemini, and axe-core in the user's
// cache folder, all of which .ci/run provides:
//
//	go test -tags e2e ./internal/e2e
//
// They run in namespaces of their own, so they can reach nothing but loopback
// and leave no process behind. Set BELAY_E2E_SCREENSHOTS to a folder to keep
// pictures of the pages.
package e2e
