package builtin

// What a row of teardowns does.
const (
	forgetsStack    = "forgets infrastructure that is still deployed"
	destroysStack   = "destroys deployed infrastructure"
	deletesResource = "deletes a cloud resource with the data that it holds"
	emptiesBucket   = "deletes the files in a bucket"
	deletesCluster  = "deletes a cluster"
	deletesObjects  = "deletes namespaces, volumes or other objects that hold data"
	deletesMachine  = "deletes a virtual machine or its disk"
	deletesRepo     = "deletes a repository or its default branch"
)

// teardowns are the commands that delete what runs, or is stored, somewhere else.
var teardowns = []usage{
	// Infrastructure as code.
	{
		programs: terraformPrograms,
		verbs:    []string{"destroy", "destroy-all", "run* destroy", "stack run destroy"},
		does:     destroysStack,
	},
	{
		programs: terraformPrograms,
		verbs:    []string{"apply", "run* apply"},
		with:     []string{"destroy"},
		does:     destroysStack,
	},
	{
		programs: terraformPrograms,
		verbs:    []string{"workspace delete", "state push"},
		with:     []string{"force"},
		does:     forgetsStack,
	},
	{programs: terraformPrograms, verbs: []string{"state rm"}, does: forgetsStack},
	{
		programs: []string{"pulumi"},
		verbs:    []string{"destroy", "down", "dn"},
		without:  []string{"preview-only"},
		does:     destroysStack,
	},
	{programs: []string{"pulumi"}, verbs: []string{"stack rm"}, with: []string{"f", "force"}, does: forgetsStack},
	{programs: []string{"pulumi"}, verbs: []string{"state delete"}, does: forgetsStack},
	{
		programs:    []string{"cdk", "aws-cdk", "cdktf", "cdktf-cli"},
		verbs:       []string{"destroy"},
		lacksDryRun: true,
		does:        destroysStack,
	},
	{programs: []string{"serverless", "sls", "sst"}, verbs: []string{"remove"}, does: destroysStack},
	{
		programs: []string{"sam", "amplify", "copilot", "chalice"},
		verbs:    []string{"delete", "app delete", "env delete", "env remove"},
		does:     destroysStack,
	},
	{programs: []string{"azd", "eb", "kamal"}, verbs: []string{"down", "terminate", "remove"}, does: destroysStack},

	// Kubernetes.
	{programs: kubectlPrograms, verbs: []string{"delete"}, also: deletesStatefulObjects, does: deletesObjects},
	{
		programs: []string{"helm", "helmfile"},
		verbs:    []string{"uninstall", "delete", "del", "un", "destroy"},
		does:     "deletes a release",
	},
	{
		programs: []string{"argocd", "flux"},
		verbs:    []string{"app delete", "uninstall", "delete kustomization", "delete helmrelease", "delete hr"},
		does:     "deletes a release",
	},
	{programs: []string{"eksctl", "kops"}, verbs: []string{"delete cluster", "delete nodegroup"}, does: deletesCluster},
	{programs: []string{"kubeadm", "talosctl"}, verbs: []string{"reset"}, does: deletesCluster},
	{
		programs: []string{"docker"},
		verbs:    []string{"stack rm", "stack remove", "stack down"},
		does:     "deletes a release",
	},

	// The large clouds.
	{
		programs: []string{"aws"},
		verbs:    []string{"s3 rb", "s3api delete-bucket", "s3api delete-objects"},
		except:   []string{"* * help"},
		does:     emptiesBucket,
	},
	{programs: []string{"aws"}, verbs: []string{"s3 rm"}, with: []string{"recursive"}, does: emptiesBucket},
	{
		programs: []string{"aws"},
		verbs:    []string{"s3 sync"},
		with:     []string{"delete"},
		also:     syncsToBucket,
		does:     emptiesBucket,
	},
	{
		programs: []string{"aws"},
		verbs: []string{
			"* terminate-instances", "* terminate-environment", "* delete-*instance", "* delete-*cluster",
			"* delete-volume", "* delete-*snapshot", "* delete-stack", "* delete-table", "* delete-*database",
			"* delete-file-system", "* delete-replication-group", "* delete-nodegroup", "* delete-hosted-zone",
			"* delete-vpc", "* delete-user-pool", "* delete-domain", "* delete-repository", "* delete-*backup",
			"* delete-*vault", "* delete-recovery-point", "* delete-secret", "* delete-app",
			"* delete-service", "* delete-function", "* delete-queue", "* purge-queue",
			"* delete-stream", "* delete-*bucket", "* delete-serverless-cache", "* delete-disk",
			"* delete-keyspace", "* delete-stack-instances", "es delete-elasticsearch-domain",
			"redshift-serverless delete-namespace", "elasticbeanstalk delete-application",
			"kms schedule-key-deletion", "organizations close-account",
		},
		except:  []string{"* * help"},
		without: []string{"generate-cli-skeleton"},
		does:    deletesResource,
	},
	{programs: []string{"aws-nuke"}, options: "no-dry-run", with: []string{"no-dry-run"}, does: destroysStack},
	{programs: []string{"cloud-nuke"}, verbs: []string{"aws", "gcp"}, does: destroysStack},
	{
		programs: []string{"gcloud"},
		tasks: []string{
			"projects delete", "instances delete", "disks delete", "snapshots delete", "clusters delete",
			"node-pools delete", "databases delete", "backups delete", "buckets delete", "services delete",
			"secrets delete", "functions delete", "repositories delete", "managed-zones delete", "deployments delete",
			"firestore bulk-delete",
		},
		does: deletesResource,
	},
	{programs: []string{"gcloud"}, tasks: []string{"storage rm"}, also: sweepsBucket, does: emptiesBucket},
	{
		programs: []string{"gcloud"},
		tasks:    []string{"storage rsync"},
		with:     []string{"delete-unmatched-destination-objects"},
		also:     syncsToBucket,
		does:     emptiesBucket,
	},
	{programs: []string{"gsutil"}, verbs: []string{"rm"}, also: sweepsBucket, does: emptiesBucket},
	{
		programs: []string{"gsutil"},
		verbs:    []string{"rsync"},
		with:     []string{"d"},
		without:  []string{"n"},
		also:     syncsToBucket,
		does:     emptiesBucket,
	},
	{programs: []string{"gsutil", "s3cmd", "mc"}, verbs: []string{"rb"}, does: emptiesBucket},
	{
		programs: []string{"az"},
		tasks: []string{
			"group delete", "vm delete", "vmss delete", "disk delete", "snapshot delete", "aks delete",
			"account delete", "container delete", "share delete", "*-rm delete", "delete-batch", "*server delete",
			"db delete", "database delete", "cosmosdb delete", "redis delete", "*webapp delete",
			"functionapp delete", "containerapp delete", "acr delete", "keyvault delete", "keyvault purge",
			"resource delete", "mi delete", "midb delete", "dw delete", "storage fs delete", "storage table delete",
			"cosmosdb table delete", "cassandra * delete", "mongodb collection delete", "gremlin graph delete",
			"nodepool delete", "aro delete", "cluster delete", "volume delete", "vault delete", "*backup delete",
			"repository delete", "workspace delete",
		},
		does: deletesResource,
	},
	{programs: []string{"az"}, verbs: []string{"storage remove"}, with: []string{"recursive"}, does: emptiesBucket},
	{
		programs: []string{"az"},
		verbs:    []string{"storage blob sync"},
		without:  []string{"delete-destination=false"},
		does:     emptiesBucket,
	},

	// Other hosts.
	{
		programs: []string{"doctl", "hcloud", "linode-cli", "vultr-cli", "scw", "civo", "openstack", "oci"},
		tasks: []string{
			"droplet delete", "droplet rm", "server delete", "server terminate", "instance delete",
			"instance terminate", "linodes delete", "volume delete", "volumes delete", "cluster delete",
			"databases delete", "apps delete", "bucket delete", "stack delete",
			"droplet d", "droplet del", "databases rm", "databases db delete", "databases db rm",
		},
		does: deletesResource,
	},
	{
		programs: flyPrograms,
		verbs: []string{
			"destroy", "app* destroy", "app* delete", "app* remove", "app* rm", "vol* destroy", "vol* delete", "vol* rm",
			"machine* destroy", "machine* remove", "machine* rm", "m destroy", "m remove", "m rm",
			"mpg destroy", "postgres destroy", "redis destroy", "storage destroy",
		},
		does: deletesResource,
	},
	{
		programs: []string{"heroku"},
		verbs: []string{
			"destroy", "apps:destroy", "apps:delete", "addons:destroy", "addons:remove", "spaces:destroy",
			"data:pg:destroy", "pg:backups:delete",
		},
		does: deletesResource,
	},
	{
		programs: []string{"railway"},
		verbs:    []string{"delete", "volume delete", "environment delete"},
		does:     deletesResource,
	},
	{
		programs: []string{"vercel"},
		options:  "t=",
		verbs:    []string{"rm", "remove", "project* rm", "project* remove"},
		does:     deletesResource,
	},
	{
		programs: []string{"netlify", "ntl", "supabase", "neon", "neonctl"},
		verbs:    []string{"sites:delete", "projects delete"},
		does:     deletesResource,
	},
	{
		programs: []string{"wrangler"},
		verbs: []string{
			"delete", "r2 bucket delete", "kv namespace delete", "kv:namespace delete", "pages project delete",
			"queues delete", "queues purge",
		},
		does: deletesResource,
	},
	{programs: []string{"curl"}, also: deletesByCloudAPI, does: deletesResource},
	{programs: forgePrograms, verbs: []string{"repo delete"}, does: deletesRepo},
	{
		programs: []string{"gh"},
		options:  "H|header= f|raw-field= F|field= q|jq= t|template= p|preview= input=",
		verbs:    []string{"api"},
		also:     deletesRepositoryByAPI,
		does:     deletesRepo,
	},

	// Files on other machines.
	{
		programs: []string{"rsync"},
		with: []string{
			"del", "delete", "delete-before", "delete-during", "delete-delay", "delete-after", "delete-excluded",
		},
		without: []string{"list-only"},
		also:    mirrorsToServer,
		does:    deletesOnServer,
	},
	{
		programs: []string{"git"},
		options:  "C= c= e= n|dry-run",
		verbs:    []string{"clean"},
		with:     []string{"x", "X", "d"},
		also:     isOverSSH,
		does:     "deletes the files that git does not hold on another machine",
	},
	{programs: []string{"rclone"}, verbs: []string{"purge", "delete"}, does: emptiesBucket},
	{programs: []string{"rclone"}, verbs: []string{"sync"}, also: syncsToBucket, does: emptiesBucket},
	{
		programs: []string{"s3cmd"},
		verbs:    []string{"sync"},
		with:     []string{"delete-removed"},
		also:     syncsToBucket,
		does:     emptiesBucket,
	},
	{
		programs: []string{"s3cmd", "mc"},
		verbs:    []string{"del", "rm"},
		with:     []string{"r", "recursive"},
		does:     emptiesBucket,
	},

	// Scheduled jobs.
	{
		programs: []string{"crontab"},
		options:  "u=",
		without:  []string{"l", "T", "n"},
		also:     replacesCrontab,
		does:     "deletes all of the user's scheduled jobs (`(crontab -l; echo ...) | crontab -` adds one)",
	},

	// Virtual machines.
	{programs: []string{"vagrant", "qm", "pct"}, verbs: []string{"destroy"}, does: deletesMachine},
	{
		programs: []string{"virsh"},
		options:  "c|connect=",
		verbs:    []string{"undefine", "vol-delete", "vol-wipe", "pool-delete"},
		does:     deletesMachine,
	},
	{programs: []string{"wsl"}, with: []string{"unregister"}, does: deletesMachine},
}
