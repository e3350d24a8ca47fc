package programs

const (
	removesCloud   = "Removes or stops cloud resources"
	changesInfra   = "Changes live infrastructure without a review"
	changesCluster = "Changes a live cluster without a review"
	deploys        = "Deploys to a live service"

	removals = "delete|destroy|remove|rm|purge|terminate|drop|wipe|del|delete-*|destroy-*|remove-*|purge-*"
)

var clusterDangers = []row{
	{"kubectl oc k microk8s.kubectl", "delete|drain|cordon|taint, replace --force, scale --replicas=0, scale --replicas ... 0, config delete-*", "", "Removes resources from a cluster"},
	{"kubectl oc k microk8s.kubectl", "apply|replace|patch|edit|scale|set|label|annotate, rollout undo|restart", "--local, apply view-last-applied", changesCluster},
	{"helm", "uninstall|delete|del|un|rollback", "", "Removes or reverts a release in a cluster"},
	{"helm helmfile", "install|upgrade|apply|sync|destroy|delete", "", changesCluster},
	{"argocd", "app sync|rollback", "", changesCluster},
	{"flux", "suspend", "", changesCluster},
	{"tk nomad", "apply|prune|run, job run", "", changesCluster},
	{"skaffold", "run|deploy|apply", "", changesCluster},
	{"tilt devspace", "down|purge", "", "Removes resources from a cluster"},
	{"kind k3d minikube eksctl kops argocd flux velero istioctl linkerd skaffold talosctl colima multipass limactl", "delete|uninstall|reset, * delete", "", "Removes a cluster or its resources"},
	{"kubeadm", "reset", "", "Removes a cluster or its resources"},
	{"nomad", "stop, job stop, system gc, * delete|purge", "", "Removes a cluster or its resources"},
	{"vault consul", "delete, kv delete|destroy, kv metadata delete, secrets|auth disable, operator seal, lease|token revoke", "", "Removes stored secrets or settings"},
}

var infrastructureDangers = []row{
	{"terraform tofu terragrunt", "destroy|destroy-all, apply -destroy, run-all|run destroy", "", "Destroys infrastructure"},
	{"terraform tofu terragrunt", "apply|apply-all|taint|force-unlock, run-all|run apply, state rm|push|mv|replace-provider, workspace delete", "", changesInfra},
	{"pulumi", "destroy|down|up|update, stack rm, state delete", "", changesInfra},
	{"cdk cdktf sam serverless sls sst azd amplify copilot", "destroy|delete|remove|down|deploy, * delete", "", changesInfra},
	{"ansible-playbook", "", "--check|-C|--syntax-check|--list-*|--version", changesInfra},
	{"vagrant", "destroy, box remove", "", "Destroys a virtual machine"},
	{"virsh vboxmanage lxc incus", "destroy|undefine|unregistervm|vol-delete|delete", "", "Destroys a virtual machine"},
	{"kamal cap", "remove|deploy, * deploy", "", deploys},
}

var cloudDangers = []row{
	{"aws awslocal", "s3 rm|rb, s3 sync --delete, s3 mv s3://*", "", "Deletes objects from cloud storage"},
	{"aws", "* delete*|batch-delete*|terminate*|deregister*|purge*|remove*|destroy*|release-address|stop-instances|stop-db-*|reboot-*|disable-*|detach-*|revoke-*|schedule-key-deletion|close-account", "... help", removesCloud},
	{"aws", "cloudformation deploy|update-stack|create-stack|execute-change-set, route53 change-*, lambda update-function-*, rds modify-*|restore-*, ecs update-service, s3api put-bucket-*, iam attach-*|put-*|create-access-key, ec2 authorize-*", "--no-execute-changeset, ... help", changesInfra},
	{"aws", "* put-*|update-*|modify-*|set-*|stop-*|reset-*|restore-*|replace-*|rotate-*|disassociate-*", "... help, --endpoint-url*, * update-kubeconfig|stop-query|put-object|put-item|update-item|put-record*|put-events|put-log-events|put-metric-data", changesInfra},
	{"gcloud az", "... " + removals + ", compute instances stop|reset, vm stop|deallocate, storage rsync --delete-*", "... list|describe|show|read, components|config|extension|alias", removesCloud},
	{"gcloud az", "... deploy, deployment * create, webapp|containerapp up", "... list|describe|show|read", deploys},
	{"gcloud az", "... update|update-traffic|patch|resize|scale|restore|rollback|failover|stop|disable|set-iam-policy|remove-iam-policy-binding", "... list|describe|show|read, ... components|config|extension|alias|emulators", changesInfra},
	{"gsutil", "rm|rb, rsync -d", "rsync -n", "Deletes objects from cloud storage"},
	{"s3cmd s5cmd mc mcli b2 azcopy", "del|rm|rb|remove|delete*, sync|mirror --delete*|--remove", "", "Deletes objects from cloud storage"},
	{"rclone", "delete|deletefile|purge|rmdirs|cleanup|sync|move", "-n", "Deletes files from remote storage"},
	{"bq", "rm|truncate, load|query --replace*, cp -f|--force", "", removesCloud},
	{"doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo aliyun databricks confluent stripe", "... " + removals + "|rebuild|poweroff|shutdown", "... list|get|show", removesCloud},
	{"heroku", "destroy|*:destroy|*:delete|*:remove|*:reset|*:restore|pg:push|pg:copy|pg:killall|config:unset|ps:stop|rollback", "", removesCloud},
	{"fly flyctl vercel netlify railway render wrangler supabase neonctl neon pscale turso atlas convex eas", removals + "|down|*:delete, * " + removals + ", * * " + removals, "", removesCloud},
	{"firebase", "*:delete|*:remove|*:disable|database:set|database:import", "", removesCloud},
	{"heroku fly flyctl", "ps:scale|scale *, secrets unset", "scale show", changesInfra},
	{"supabase", "stop --no-backup", "", dropsDatabase},
	{"shopify", "theme push --live|--allow-live|--publish, theme publish|delete, app|hydrogen deploy", "", deploys},
	{"fly flyctl wrangler firebase eb convex supabase", "deploy|publish|terminate, pages|functions|versions deploy", "--build-only", deploys},
	{"vercel netlify", "--prod|--production, promote|rollback", "build|ls|list|env|pull", deploys},
	{"railway cf", "up|push", "", deploys},
	{"cf", "delete*|stop", "", removesCloud},
	{"supabase", "db push", "--local", changesInfra},
	{"hardhat truffle", "--network ... mainnet", "", deploys},
}
