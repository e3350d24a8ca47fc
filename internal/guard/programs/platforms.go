package programs

const changesSettings = "Changes the settings or secrets of a live service"

// platformDangers are those of the services that host an application for its team.
var platformDangers = []row{
	{"heroku", "destroy|*:destroy|*:delete|*:remove|*:reset|*:restore|pg:push|pg:copy|pg:killall|pg:promote|ps:stop|ps:kill|rollback|*:rollback|*:clear|maintenance:on", "", removesCloud},
	{"fly flyctl vercel netlify netlify-cli ntl railway render wrangler supabase neonctl neon pscale turso atlas convex eas eas-cli", removals + "|down|*:delete, * " + removals + ", * * " + removals, "", removesCloud},
	{"firebase firebase-tools", "*:delete|*:remove|*:disable|*:uninstall|*:rollback|database:set|database:update|database:import|auth:import|hosting:clone", "target:*|experiments:*", removesCloud},
	{"heroku fly flyctl", "ps:scale|scale *, restart|ps:restart|pipelines:promote|container:release, apps|machine|machines restart|stop|kill|suspend, ips release", "scale show", changesInfra},
	{"supabase", "stop --no-backup", "", dropsDatabase},
	{"shopify", "theme push --live|--allow-live|--publish, theme publish|delete, app|hydrogen deploy", "", deploys},
	{"fly flyctl wrangler firebase firebase-tools eb convex supabase", "deploy|publish|terminate|rollback, pages|functions|versions deploy", "--build-only", deploys},
	{"vercel netlify netlify-cli ntl", "--prod|--production, promote|rollback|redeploy, alias set, domains move", "build|ls|list|env|pull|logs|inspect", deploys},
	{"railway cf", "up|push", "", deploys},
	{"cf", "delete*|stop|unmap-route|unbind-*", "", removesCloud},
	{"supabase", "db|config push, migration up|down|repair --linked|--db-url*, backups restore", "--local", changesInfra},
	{"hardhat truffle", "--network ... mainnet", "", deploys},
	{"heroku netlify netlify-cli ntl firebase firebase-tools eb", "config:set|config:unset|env:set|env:unset|env:import|env:clone|functions:*:set|functions:*:unset|setenv", "", changesSettings},
	{"fly flyctl wrangler supabase doppler infisical sst", "secret|secrets set|unset|put|bulk|import|upload", "", changesSettings},
	{"wrangler", "d1 migrations apply --remote, d1 time-travel restore", "", changesInfra},
	{"pscale neonctl neon", "branch|branches promote|reset|restore, database restore-dump, deploy-request deploy|apply|revert", "", changesInfra},
	{"convex", "import --replace*|--prod", "", changesInfra},
	{"sanity", "dataset import --replace", "", changesInfra},
	{"stripe", "post|refunds|payouts|transfers --live, ... cancel|create|update --live", "... list|retrieve", "Changes live payments"},
	{"nx turbo", "-t|--target|--targets ... deploy|publish, --target=deploy|--target=publish", "--exclude", deploys},
}
