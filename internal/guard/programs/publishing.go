package programs

var forgeDangers = []row{
	{"gh glab", "repo delete|archive|rename|transfer, repo edit --visibility*, repo sync --force", "", "Deletes or changes a hosted repository"},
	{"gh glab", "release|secret|variable|issue|gist|ssh-key|gpg-key|run|project|codespace|label|ruleset delete|remove|delete-asset, repo deploy-key delete, workflow disable", "", "Deletes something on the code host"},
	{"gh glab", "api -XDELETE|--method=DELETE, api -X|--method ... delete", "... */reactions/*|*/labels/*|*/comments/*", "Deletes something on the code host"},
	{"gh", "api ... */git/refs/* ... force=true", "", "Force-pushes a branch on the code host"},
	{"gh glab", "pr|mr merge --admin", "", "Merges past the repository's required checks"},
}

const publishes = "Publishes where others will get it"

var publishing = []row{
	{"npm pnpm yarn bun lerna changeset jsr deno vsce ovsx", "publish, npm publish", "", publishes},
	{"npm pnpm yarn", "unpublish|deprecate, dist-tag|owner add|rm|remove, access set|grant|revoke", "", "Changes a published package"},
	{"cargo", "publish|yank, workspaces|ws publish, release --execute|-x", "", publishes},
	{"poetry uv flit hatch pdm rye maturin dart flutter", "publish|upload, pub publish", "", publishes},
	{"twine cabal stack anaconda conan", "upload", "", publishes},
	{"setup.py", "... upload|register", "", publishes},
	{"gem nuget choco helm oras crane buf pod", "push|yank, trunk push", "", publishes},
	{"dotnet", "nuget push|delete", "", publishes},
	{"mvn mvnw", "... deploy|deploy:*|release:perform", "", publishes},
	{"gradle gradlew sbt", "... publish*|*:publish*|jib|*:jib", "... *local", publishes},
	{"eas", "submit|update|update:republish", "", publishes},
	{"fastlane", "... deliver|supply|pilot|release|deploy|upload_to_*", "", publishes},
	{"mix", "hex.publish", "", publishes},
	{"rake", "release", "", publishes},
	{"goreleaser", "release", "--snapshot|--skip*", publishes},
	{"semantic-release release-it np gh-pages", "", "-d|--preview|--version", publishes},
	{"docker podman buildah nerdctl", "push, image|manifest|compose push, build|buildx --push", "", publishes},
	{"gh glab", "release create|upload", "--draft|-d", publishes},
	{"gh", "gist create, repo create --public", "", publishes},
}
