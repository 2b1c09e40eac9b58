package builtin

// What is also found by other means than a row of teardowns.
const (
	destroysStack   = "destroys deployed infrastructure"
	deletesObjects  = "deletes namespaces, volumes or other objects that hold data"
	deletesOnServer = "deletes a folder's content on another machine"
)

// teardowns are the commands that delete what runs, or is stored, somewhere else.
var teardowns = []harm{
	{destroysStack, []usage{
		{programs: terraformPrograms, verbs: []string{"destroy", "destroy-all", "run* destroy", "stack run destroy"}},
		{programs: terraformPrograms, verbs: []string{"apply", "run* apply"}, with: []string{"destroy"}},
		{programs: []string{"pulumi"}, verbs: []string{"destroy", "down", "dn"}, without: []string{"preview-only"}},
		{programs: []string{"cdk", "aws-cdk", "cdktf", "cdktf-cli"}, verbs: []string{"destroy"}, lacksDryRun: true},
		{
			programs: []string{"serverless", "sls", "sst", "azd", "eb", "kamal"},
			verbs:    []string{"remove", "down", "terminate"},
		},
		{
			programs: []string{"sam", "amplify", "copilot", "chalice"},
			verbs:    []string{"delete", "app delete", "env delete", "env remove"},
		},
		{programs: []string{"aws-nuke"}, options: "no-dry-run", with: []string{"no-dry-run"}},
		{programs: []string{"cloud-nuke"}, verbs: []string{"aws", "gcp"}},
	}},
	{"forgets infrastructure that is still deployed", []usage{
		{programs: terraformPrograms, verbs: []string{"workspace delete", "state push"}, with: []string{"force"}},
		{programs: terraformPrograms, verbs: []string{"state rm"}},
		{programs: []string{"pulumi"}, verbs: []string{"stack rm"}, with: []string{"f", "force"}},
		{programs: []string{"pulumi"}, verbs: []string{"state delete"}},
	}},
	{deletesObjects, []usage{{programs: kubectlPrograms, verbs: []string{"delete"}, also: deletesStatefulObjects}}},
	{"deletes a release", []usage{
		{programs: []string{"helm", "helmfile"}, verbs: []string{"uninstall", "delete", "del", "un", "destroy"}},
		{
			programs: []string{"argocd", "flux"},
			verbs:    []string{"app delete", "uninstall", "delete kustomization", "delete helmrelease", "delete hr"},
		},
		{programs: []string{"docker"}, verbs: []string{"stack rm", "stack remove", "stack down"}},
	}},
	{"deletes a cluster", []usage{
		{programs: []string{"eksctl", "kops"}, verbs: []string{"delete cluster", "delete nodegroup"}},
		{programs: []string{"kubeadm", "talosctl"}, verbs: []string{"reset"}},
	}},
	{"deletes the files in a bucket", []usage{
		{programs: []string{"aws"}, verbs: []string{"s3 rb", "s3api delete-objects"}, except: []string{"* * help"}},
		{
			programs: []string{"aws", "az", "s3cmd", "mc"},
			verbs:    []string{"s3 rm", "storage remove", "rm", "del"},
			with:     []string{"r", "recursive"},
		},
		{
			programs: []string{"aws", "gcloud", "s3cmd"},
			tasks:    []string{"sync", "storage rsync"},
			with:     []string{"delete", "delete-unmatched-destination-objects", "delete-removed"},
			also:     syncsToBucket,
		},
		{programs: []string{"gcloud"}, tasks: []string{"storage rm"}, also: sweepsBucket},
		{programs: []string{"gsutil"}, verbs: []string{"rm"}, also: sweepsBucket},
		{programs: []string{"gsutil"}, verbs: []string{"rsync"}, with: []string{"d"}, also: syncsToBucket},
		{programs: []string{"gsutil", "s3cmd", "mc"}, verbs: []string{"rb"}},
		{programs: []string{"az"}, verbs: []string{"storage blob sync"}, without: []string{"delete-destination=false"}},
		{programs: []string{"rclone"}, verbs: []string{"purge", "delete"}},
		{programs: []string{"rclone"}, verbs: []string{"sync"}, also: syncsToBucket},
	}},
	{"deletes a cloud resource with the data that it holds", []usage{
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
		},
		{
			programs: []string{"gcloud"},
			tasks: []string{
				"projects delete", "instances delete", "disks delete", "snapshots delete", "clusters delete",
				"node-pools delete", "databases delete", "backups delete", "buckets delete", "services delete",
				"secrets delete", "functions delete", "repositories delete", "managed-zones delete",
				"deployments delete", "firestore bulk-delete",
			},
		},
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
		},
		{
			programs: []string{"doctl", "hcloud", "linode-cli", "vultr-cli", "scw", "civo", "openstack", "oci"},
			tasks: []string{
				"droplet delete", "droplet rm", "server delete", "server terminate", "instance delete",
				"instance terminate", "linodes delete", "volume delete", "volumes delete", "cluster delete",
				"databases delete", "apps delete", "bucket delete", "stack delete",
				"droplet d", "droplet del", "databases rm", "databases db delete", "databases db rm",
			},
		},
		{
			programs: []string{
				"fly", "flyctl", "heroku", "railway", "netlify", "ntl", "supabase", "neon", "neonctl", "wrangler",
			},
			verbs: hostDeletions,
		},
		{programs: []string{"vercel"}, verbs: []string{"rm", "remove", "project* rm", "project* remove"}},
		{programs: []string{"curl"}, also: deletesByCloudAPI},
	}},
	{"deletes a repository or its default branch", []usage{
		{programs: forgePrograms, verbs: []string{"repo delete"}},
		{
			programs: []string{"gh"},
			options:  "H|header= f|raw-field= F|field= q|jq= t|template= p|preview= input=",
			verbs:    []string{"api"},
			also:     deletesRepositoryByAPI,
		},
	}},
	{deletesOnServer, []usage{
		{
			programs: []string{"git"},
			options:  "C= c= e= n|dry-run",
			verbs:    []string{"clean"},
			with:     []string{"x", "X", "d"},
			also:     isOverSSH,
		},
	}},
	{"deletes all of the user's scheduled jobs (`(crontab -l; echo ...) | crontab -` adds one)", []usage{
		{programs: []string{"crontab"}, options: "u=", without: []string{"l", "T", "n"}, also: replacesCrontab},
	}},
	{"deletes a virtual machine or its disk", []usage{
		{programs: []string{"vagrant", "qm", "pct"}, verbs: []string{"destroy"}},
		{programs: []string{"virsh"}, verbs: []string{"undefine", "vol-delete", "vol-wipe", "pool-delete"}},
		{programs: []string{"wsl"}, with: []string{"unregister"}},
	}},
}

// hostDeletions delete an app, a machine or a store at whichever host has them.
var hostDeletions = []string{
	"destroy", "delete", "app* destroy", "app* delete", "app* remove", "app* rm", "vol* destroy", "vol* delete",
	"vol* rm", "machine* destroy", "machine* remove", "machine* rm", "m destroy", "m remove", "m rm", "mpg destroy",
	"postgres destroy", "redis destroy", "storage destroy", "apps:destroy", "apps:delete", "addons:destroy",
	"addons:remove", "spaces:destroy", "data:pg:destroy", "pg:backups:delete",
	"environment delete", "sites:delete", "projects delete", "r2 bucket delete", "kv namespace delete",
	"kv:namespace delete", "pages project delete", "queues delete", "queues purge",
}
