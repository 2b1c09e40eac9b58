package builtin

import (
	"testing"
)

func TestTeardowns(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"cd infra && tofu destroy -target=aws_db_instance.main",
			"echo yes | terraform destroy",
			"mc rb --force minio/uploads",
			"fly m destroy 4d89",
			"terragrunt run-all destroy",
			"terragrunt run --all -- destroy",
			"pulumi destroy -s prod --yes",
			"npx cdk destroy --all --force",
			"npx sst remove --stage production",
			"kubectl --context prod delete ns shop",
			"kubectl delete pod,pvc -l app=db",
			"kubectl delete statefulsets.apps db",
			"kubectl delete deployment --all",
			"kubectl delete ns shop --dry-run=none",
			"kubectl delete -k overlays/prod",
			"kubectl delete -f k8s/",
			"kubectl delete -f k8s/namespace.yaml",
			"helm -n shop delete db",
			"eksctl delete cluster --name prod",
			"aws ec2 terminate-instances --instance-ids i-1",
			"aws --region eu-west-1 rds delete-db-instance --db-instance-identifier shop --skip-final-snapshot",
			"aws cloudformation delete-stack --stack-name shop",
			"aws dynamodb delete-table --table-name orders",
			"aws s3 rb s3://uploads --force",
			"aws s3 sync . s3://uploads --delete",
			"gcloud --project shop beta compute instances delete web",
			"gcloud projects delete shop",
			"gcloud storage rm -r gs://uploads",
			"gsutil -m rm -r gs://uploads",
			"az group delete -n shop --yes --no-wait",
			"az postgres flexible-server delete -g shop -n db",
			"doctl compute droplet delete 1 -f",
			"fly volumes destroy vol_1 -y",
			"fly apps destroy shop",
			"heroku apps:destroy shop --confirm shop",
			"railway volume delete -v data",
			"npx wrangler r2 bucket delete uploads",
			`curl https://backboard.railway.app/graphql/v2 -d '{"query":"mutation { volumeDelete(volumeId: 1) }"}'`,
			"curl -X DELETE https://api.digitalocean.com/v2/droplets/1",
			"gh repo delete me/shop --yes",
			"gh api -X DELETE repos/me/shop/git/refs/heads/main",
			"git push origin :master",
			"git push -d origin refs/heads/main",
			"rclone sync . backup:photos",
			"rsync -avz --delete-after -e 'ssh -p 2222' out/ web:/var/www/",
			"ssh -i key root@web rm -rf /srv/shop",
			`ssh web "cd /srv && sudo rm -r uploads"`,
			"ssh web <<EOF\nfind /var/lib/shop -type f -delete\nEOF",
			"ssh web 'rm /srv/uploads/*'",
			"ssh web 'rm -fr ~/shop'",
			"kubectl exec db-0 -- rm -rf /var/lib/postgresql/data",
			"vagrant destroy -f",
			"wsl --unregister Ubuntu",
		},
		Passes: []string{
			"terraform apply",
			"terraform destroy -help",
			"terraform state list | grep destroy",
			"pulumi destroy --preview-only",
			"kubectl get ns",
			"kubectl delete pods --all",
			"kubectl delete deployment node",
			"kubectl delete -f k8s/job.yaml",
			"helm list",
			"aws ec2 terminate-instances --instance-ids i-1 --dry-run",
			"aws s3 rm s3://uploads/a.txt",
			"aws s3 rm s3://uploads --recursive --dryrun",
			"aws s3 sync dist s3://site",
			"aws rds describe-db-instances",
			"gcloud compute instances list",
			"gcloud help compute instances delete",
			"az group delete --help",
			"curl -X DELETE localhost:3000/orders/1",
			"gh api -X DELETE repos/me/shop/git/refs/heads/fix",
			"git push origin main",
			"git push --dry-run origin :main",
			"rclone sync . backup:photos --dry-run",
			"rsync -avh out/ web:/var/www/",
			"rsync -a --delete out/ web:/tmp/preview/",
			"rsync -a --delete out/ web:/srv/shop/dist/",
			"ssh web 'rm /srv/shop/lock'",
			"ssh web 'cd /srv/shop && rm -rf node_modules'",
			"docker exec app rm -rf /app/cache",
			"echo terraform destroy",
		},
	})
}

func TestDiskWipes(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"mkfs -t xfs -f /dev/sdb1",
			"mkfs.vfat -n USB /dev/sdc1",
			`mkfs.ext4 "$(lsblk -pno NAME | tail -1)"`,
			"sudo wipefs -a /dev/sda",
			"sudo dd if=/dev/zero of=/dev/rdisk2 bs=1m",
			"cat pi.img > /dev/mmcblk0",
			"xzcat pi.img.xz | sudo tee /dev/sdb",
			"shred -n 1 /dev/sdb",
			"ssh web sudo cp pi.img /dev/sdb",
			`dd if=pi.img of='\\.\PhysicalDrive1'`,
			"echo clean | diskpart",
			"sgdisk --zap-all /dev/nvme0n1",
			"parted -s /dev/sdb mklabel gpt",
			"cryptsetup luksFormat /dev/sdb2",
			"zfs destroy -r tank/home",
			"lvremove -y vg/data",
			"diskutil apfs deleteVolume disk3s5",
			"diskutil eraseVolume HFS+ Blank /Volumes/Photos",
			`cmd /c "format D: /q"`,
			`pwsh -c "Format-Volume -DriveLetter D"`,
			`robocopy 'C:\empty' 'D:\' //MIR`,
		},
		Passes: []string{
			"mkfs.ext4 -n /dev/sdb1",
			`mkfs.ext4 "$(mktemp)"`,
			"mkfs.ext4 /dev/loop3",
			"wipefs /dev/sda",
			"dd if=/dev/sda of=/tmp/mbr.bin count=1",
			"echo x | tee /dev/stderr > /dev/tty",
			"fdisk -l /dev/sda",
			"parted /dev/sdb print",
			"zfs destroy -nv tank/home",
			"diskutil unmount force /Volumes/Photos",
			`pwsh -c "Format-Volume -DriveLetter D -WhatIf"`,
			`robocopy src 'D:\src' /MIR /L`,
		},
	})
}

func TestTheRemoteSaysWhichBranchIsItsDefault(t *testing.T) {
	p := projectWith(t, map[string]string{".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/develop\n"})
	expectVerdicts(t, p, "protect-infrastructure", verdicts{
		Stops:  []string{"git push origin --delete develop", "git push fork --delete main"},
		Passes: []string{"git push origin --delete master"},
	})
}

func TestHarmToAMachine(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"crontab -r",
			"echo '0 3 * * * backup' | crontab -",
			"ssh web crontab -u app -r",
			"sudo chown -R me /usr",
			"chmod -R 777 /",
			"gcloud compute ssh web --zone a --command 'sudo rm -rf /srv/app'",
			"fly ssh console -a shop -C 'rm -rf /data'",
			"ssh web 'cd /srv/app && git clean -fdx'",
		},
		Passes: []string{
			"crontab -l",
			"(crontab -l; echo '0 3 * * * backup') | crontab -",
			"crontab -l | grep -v backup | crontab -",
			"crontab -l > /tmp/jobs; echo '0 3 * * * backup' >> /tmp/jobs; crontab /tmp/jobs",
			"docker exec app crontab -r",
			"chmod -R u+w dist; sudo chown -R me ~ /usr/local/lib/node_modules",
			"gcloud compute ssh web --command 'rm -rf /tmp/build'",
			"ssh web 'git clean -ndx'",
		},
	})
}

func TestAnOptionsValueIsNoOperand(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"kubectl delete --grace-period 0 --force pvc data-0",
			"kubectl delete --request-timeout 30s ns shop",
			"rsync -az --delete ./ web:/srv/shop/ --log-file rsync.log",
			"gh api --hostname git.internal -X DELETE repos/me/shop",
		},
		Passes: []string{
			"kubectl delete --grace-period 0 pods --all",
			"rsync -az --delete out/ web:/tmp/preview/ --usermap me:app",
		},
	})
}

func TestOnlyARealDryRunPasses(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"npx cdk destroy --force --dry-run",
			"rsync -a --delete out/ web:/srv/shop/ -h",
			"printf 'd\\nw\\n' | fdisk -n /dev/sdb",
			"sfdisk --delete /dev/sdb 2",
			"mkfs.ext4 -N 100000 /dev/sdb1",
		},
		Passes: []string{
			"npx cdk destroy --help",
			"npx cdk destroy -h",
			"s3cmd del -n --recursive s3://uploads/old/",
			"sfdisk -V /dev/sda",
			"sfdisk --list-free /dev/sda",
			"mkfs.xfs -N /dev/sdb1",
		},
	})
}

func TestWhichObjectsKubectlDeletes(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"kubectl delete no worker-2",
			"kubectl get pvc -o name | xargs kubectl delete",
			"kubectl -n shop get pvc -o name | grep data | xargs kubectl -n shop delete",
			"kubectl delete $(kubectl get pvc -o name | grep data)",
			"for v in $(kubectl -n shop get pv -o name); do kubectl delete $v; done",
			`kubectl get ns -o name | while read -r n; do kubectl delete "$n"; done`,
			"kubectl delete -f .",
			"kubectl delete -f k8s/pvc-data.yaml",
			"kubectl delete -f k8s/postgres-cluster.yaml",
			"kubectl delete -f - <<EOF\nkind: Pod\n---\nkind: PersistentVolumeClaim\nEOF",
			"helm template shop | kubectl delete -f -",
			"kubectl delete ns shop --cascade=orphan",
		},
		Passes: []string{
			"kubectl get pods -o name | xargs kubectl delete",
			"kubectl get pvc; kubectl delete $(kubectl get pods -o name)",
			"kubectl delete --dry-run=client $(kubectl get pvc -o name)",
			"kubectl get ns -o name | cut -d/ -f2 | xargs -I{} kubectl delete pod web -n {}",
			"kubectl delete -f k8s/cluster-role.yaml",
			"kubectl delete -f k8s/node-exporter.yaml",
			"kubectl delete -f - <<EOF\nkind: Pod\nmetadata:\n  namespace: shop\nEOF",
		},
	})
}

func TestPlansAndState(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"terraform plan -destroy -out=tfplan && terraform apply tfplan",
			"tofu plan -destroy -out ./tfplan; tofu apply -auto-approve tfplan",
			"terraform apply destroy.tfplan",
			"terraform state rm module.db",
			"terraform state push -force old.json",
			"pulumi stack rm prod --force --yes",
			"pulumi state delete --all -y",
		},
		Passes: []string{
			"terraform plan -out=tfplan && terraform apply tfplan",
			"terraform plan -destroy -out=preview; terraform apply tfplan",
			"terraform plan -destroy -out=tfplan && terraform show tfplan",
			"terraform apply -var mode=no-destroy",
			"terraform state rm -dry-run module.db",
			"terraform state mv module.a module.b",
			"terraform state push new.json",
			"pulumi stack rm old --yes",
		},
	})
}

func TestOtherNamesForADeletion(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"aws elasticache delete-serverless-cache --serverless-cache-name shop",
			"aws lightsail delete-relational-database --relational-database-name shop",
			"aws rds delete-db-instance-automated-backup --dbi-resource-id db-1",
			"aws backup delete-backup-vault --backup-vault-name main",
			`aws dynamodb delete-backup --backup-arn "$ARN"`,
			"gcloud storage rsync out gs://uploads -r --delete-unmatched-destination-objects",
			"s3cmd sync --delete-removed out/ s3://uploads/",
			"gsutil -m rm 'gs://uploads/**'",
			"gcloud storage rm gs://uploads/2026/*",
			"doctl databases rm 1 --force",
			"fly volumes rm vol_1 -y",
			"fly apps remove shop",
			"fly machine rm 148ed --force",
			"npx wrangler queues purge orders",
			"sgdisk -R /dev/sdb /dev/sda",
		},
		Passes: []string{
			"aws backup delete-backup-vault-notifications --backup-vault-name main",
			"aws appsync delete-api-cache --api-id shop",
			"aws s3api delete-bucket-cors --bucket uploads",
			"aws elasticache delete-cache-parameter-group --cache-parameter-group-name old",
			"gcloud storage rsync out gs://uploads -r",
			"gcloud storage rsync gs://uploads backup --delete-unmatched-destination-objects",
			"s3cmd sync -n --delete-removed out/ s3://uploads/",
			"gsutil rm gs://uploads/a.txt",
			"sgdisk -b table.bin /dev/sda",
		},
	})
}

func TestAzureAndHerokuTeardowns(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"az storage file delete-batch -s uploads",
			"az storage remove -c uploads --recursive",
			"az storage blob sync -c uploads -s empty",
			"az storage share-rm delete -n uploads",
			"az sql midb delete -g shop -n orders",
			"az cosmosdb mongodb collection delete -g shop -n orders",
			"az aks nodepool delete -g shop -n main",
			"az backup vault delete -n nightly",
			"heroku data:pg:destroy DATABASE -a shop",
			"heroku pg:backups:delete b001",
		},
		Passes: []string{
			"az storage remove -c uploads -n a.png",
			"az storage blob sync -c uploads -s new --delete-destination false",
			"az storage blob undelete -c uploads -n a.png",
			"az network route-table delete -g shop -n routes",
			"az sql server firewall-rule delete -n office",
			"heroku pg:backups:capture",
		},
	})
}
