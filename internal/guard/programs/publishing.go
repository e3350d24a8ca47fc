package programs

var forgeDangers = []row{
	{"gh glab", "repo delete|archive|rename|transfer, repo edit --visibility*, repo sync --force", "", "Deletes or changes a hosted repository"},
	{"gh glab", "release|secret|variable|issue|gist|ssh-key|gpg-key|run|project|codespace|label|ruleset delete|remove|delete-asset, repo deploy-key delete, workflow disable", "", "Deletes something on the code host"},
	{"gh glab", "api -XDELETE|--method=DELETE, api -X|--method ... delete", "... */reactions/*|*/labels/*|*/comments/*", "Deletes something on the code host"},
	{"gh", "api ... */git/refs/* ... force=true", "", "Force-pushes a branch on the code host"},
	{"gh glab", "pr|mr merge --admin", "", "Merges past the repository's required checks"},
	{"gh glab", "project field-delete|item-delete, issue transfer, repo edit --default-branch*, repo deploy-key add", "", "Deletes or changes something on the code host"},
	{"gh", "api -X|--method ... put|patch */protection*|*/rulesets/*|*/collaborators/*", "", "Changes who may change a hosted repository"},
	{"gh", "secret set", "", "Replaces a secret, which cannot be read back"},
	{"gh", "workflow run *deploy*|*release*|*publish*|*prod|*prod.*|*production*|*destroy*", "", "Starts a workflow that deploys or publishes, by the look of its name"},
}

const publishes = "Publishes where others will get it"

var publishing = []row{
	{"npm pnpm yarn bun lerna changeset jsr deno vsce ovsx", "publish, npm publish", "", publishes},
	{"npm pnpm yarn", "unpublish|deprecate, dist-tag|owner add|rm|remove, access set|grant|revoke, org|team rm|destroy, token revoke", "", "Changes a published package"},
	{"cargo", "publish|yank, owner -a|--add|-r|--remove, workspaces|ws publish, release --execute|-x", "", publishes},
	{"poetry uv flit hatch pdm rye maturin dart flutter", "publish|upload, pub publish", "", publishes},
	{"twine cabal stack anaconda conan hf huggingface-cli luarocks", "upload", "", publishes},
	{"setup.py", "... upload|register", "", publishes},
	{"gem nuget choco helm oras crane buf pod ollama cog", "push|yank, trunk|repo push, trunk deprecate, owner -a|--add|-r|--remove", "", publishes},
	{"dotnet", "nuget push|delete", "", publishes},
	{"mvn mvnw", "... deploy|deploy:*|release:prepare|release:perform|jib:build|nexus-staging:release", "", publishes},
	{"gradle gradlew sbt", "... publish*|*:publish*|jib|*:jib|closeandrelease*|appdistributionupload*|artifactorypublish|uploadarchives|ci-release", "... *local", publishes},
	{"eas eas-cli", "submit|update|update:republish|update:roll*|channel:edit|channel:rollout|metadata:push, build --auto-submit*", "", publishes},
	{"fastlane", "... deliver|supply|pilot|release|deploy|beta|testflight|appstore|upload_to_*", "", publishes},
	{"mix", "hex.publish|hex.retire", "", publishes},
	{"rake", "release", "", publishes},
	{"goreleaser jreleaser", "release|full-release", "--snapshot|--skip*", publishes},
	{"semantic-release release-it np gh-pages", "", "-d|--preview|--version", publishes},
	{"docker docker-compose podman buildah nerdctl", "push, image|manifest|compose|plugin push, build|buildx|compose --push", "", publishes},
	{"gh glab", "release create|upload, release edit --draft=false", "--draft|-d", publishes},
	{"gh", "gist create, repo create --public", "", publishes},
	{"nx", "release", "release version|changelog|plan*, --skip-publish|-d", publishes},
	{"rush", "publish --publish|-p", "", publishes},
	{"skopeo", "copy * docker://*", "", publishes},
	{"xcrun", "altool --upload-*", "", publishes},
	{"firebase firebase-tools", "appdistribution:distribute", "", publishes},
	{"shorebird appcenter", "release|patch, codepush release*|promote|rollback", "", publishes},
}
