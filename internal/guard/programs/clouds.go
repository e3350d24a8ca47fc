package programs

const (
	removesCloud   = "Removes or stops cloud resources"
	changesInfra   = "Changes live infrastructure without a review"
	changesCluster = "Changes a live cluster without a review"
	deploys        = "Deploys to a live service"

	removals = "delete|destroy|remove|rm|purge|terminate|drop|wipe|del|delete-*|destroy-*|remove-*|purge-*"
)

var clusterDangers = []row{
	{"kubectl oc k kubecolor microk8s.kubectl", "delete|drain|cordon|taint, replace --force, scale --replicas=0, scale --replicas ... 0, config delete-*", "", "Removes resources from a cluster"},
	{"kubectl oc k kubecolor microk8s.kubectl", "apply|replace|patch|edit|scale|set|label|annotate, rollout undo|restart", "--local, apply view-last-applied", changesCluster},
	{"helm", "uninstall|delete|del|un|rollback", "", "Removes or reverts a release in a cluster"},
	{"helm helmfile", "install|upgrade|apply|sync|destroy|delete", "", changesCluster},
	{"argocd", "app sync|rollback|set|unset|patch*, cluster|repo rm", "", changesCluster},
	{"flux istioctl", "suspend|bootstrap|install|upgrade", "", changesCluster},
	{"tk nomad", "apply|prune|run, job run", "", changesCluster},
	{"skaffold", "run|deploy|apply", "", changesCluster},
	{"tilt devspace", "down|purge", "", "Removes resources from a cluster"},
	{"kind k3d minikube eksctl kops argocd flux velero istioctl linkerd skaffold talosctl colima multipass limactl", "delete|purge|uninstall|reset, * delete", "", "Removes a cluster or its resources"},
	{"kubeadm", "reset", "", "Removes a cluster or its resources"},
	{"nomad", "stop, job stop, system gc, * delete|purge", "", "Removes a cluster or its resources"},
	{"vault bao consul", "delete, kv delete|destroy, kv metadata delete, secrets|auth disable, operator seal, lease|token revoke", "", "Removes stored secrets or settings"},
	{"vault bao consul", "kv put|patch|rollback, policy write, audit disable, operator rekey|rotate|step-down, ... snapshot restore, ... remove-peer", "", "Replaces stored secrets or settings"},
	{"eksctl kops talosctl", "upgrade|scale|drain|apply-config|reboot|shutdown, update|rolling-update --yes|--approve", "", changesCluster},
	{"kubectl-argo-rollouts", "promote|abort|undo|restart", "", changesCluster},
}

var infrastructureDangers = []row{
	{"terraform tofu terragrunt", "destroy|destroy-all, apply -destroy, run-all|run destroy", "", "Destroys infrastructure"},
	{"terraform tofu terragrunt", "apply|apply-all|taint|force-unlock, init -force-copy, run-all|run apply, state rm|push|mv|replace-provider, workspace delete", "", changesInfra},
	{"pulumi", "destroy|down|up|update, stack rm|import, state delete|unprotect", "", changesInfra},
	{"cdk aws-cdk cdktf sam serverless sls sst azd amplify copilot", "destroy|delete|remove|down|deploy|rollback|up|provision|push|publish|sync|watch, * delete|push", "deploy list", changesInfra},
	{"ansible-playbook", "", "--check|-C|--syntax-check|--list-*|--version", changesInfra},
	{"vagrant", "destroy, box remove", "", "Destroys a virtual machine"},
	{"virsh vboxmanage lxc incus", "destroy|undefine|unregistervm|vol-delete|delete", "", "Destroys a virtual machine"},
	{"kamal", "setup|deploy|redeploy|rollback|remove, app|accessory|proxy remove|stop|reboot|restart", "", deploys},
	{"cap mina", "... deploy|deploy:rollback|deploy:restart|deploy:migrate", "", deploys},
	{"salt salt-ssh", "* state.apply|state.highstate|state.sls|system.*|pkg.remove|service.stop", "... test=true", changesInfra},
	{"nixos-rebuild darwin-rebuild colmena puppet", "switch|apply", "--noop", changesInfra},
}

var cloudDangers = []row{
	{"aws awslocal", "s3 rm|rb, s3 sync --delete, s3 mv s3://*", "", "Deletes objects from cloud storage"},
	{"aws", "* delete*|batch-delete*|terminate*|deregister*|purge*|remove*|destroy*|release-address|stop-instances|stop-db-*|reboot-*|disable-*|detach-*|revoke-*|schedule-key-deletion|close-account|leave-organization|admin-delete-*|admin-disable-*|failover-*", "... help", removesCloud},
	{"aws", "cloudformation deploy|update-stack|create-stack|execute-change-set, route53 change-*, lambda update-function-*, rds modify-*|restore-*, ecs update-service, s3api put-bucket-*, iam attach-*|put-*|create-access-key, ec2 authorize-*", "--no-execute-changeset, ... help", changesInfra},
	{"aws", "* put-*|update-*|modify-*|set-*|stop-*|reset-*|restore-*|replace-*|rotate-*|disassociate-*|admin-set-*|admin-reset-*|send-command|start-instance-refresh", "... help, --endpoint-url*, * update-kubeconfig|stop-query|put-object|put-item|update-item|put-record*|put-events|put-log-events|put-metric-data", changesInfra},
	{"gcloud az", "... " + removals + ", compute instances stop|reset, vm stop|deallocate, storage rsync --delete-*", "... list|describe|show|read, components|config|extension|alias", removesCloud},
	{"gcloud az", "... deploy, deployment * create, webapp|containerapp up", "... list|describe|show|read", deploys},
	{"gcloud az", "... update|update-traffic|patch|resize|scale|restore|rollback|failover|stop|disable|set-iam-policy|remove-iam-policy-binding", "... list|describe|show|read, ... components|config|extension|alias|emulators", changesInfra},
	{"gsutil", "rm|rb, rsync -d", "rsync -n", "Deletes objects from cloud storage"},
	{"s3cmd s5cmd mc mcli b2 azcopy", "del|rm|rb|remove|delete*, sync|mirror --delete*|--remove", "", "Deletes objects from cloud storage"},
	{"rclone", "delete|deletefile|purge|rmdirs|cleanup|sync|move", "-n", "Deletes files from remote storage"},
	{"bq", "rm|truncate, load|query --replace*, cp -f|--force", "", removesCloud},
	{"doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack civo exo aliyun databricks confluent stripe", "... " + removals + "|rebuild|poweroff|shutdown", "... list|get|show", removesCloud},
	{"aws", "deploy|apigateway* create-deployment, codepipeline start-pipeline-execution, amplify|apprunner start-job|start-deployment", "... help", deploys},
	{"gcloud", "sql import, sql|redis instances restart|import|promote-replica, firestore import, ... set-traffic|set-password|add-iam-policy-binding, run services replace, secrets versions add", "", changesInfra},
	{"az", "... restart|swap|regenerate*|renew|config-zip, ... appsettings|connection-string|secret set|delete, ... credential reset, role assignment create", "... list|show", changesInfra},
	{"doctl", "apps create-deployment|update, compute droplet-action power-*|reboot|resize|restore", "", changesInfra},
}
