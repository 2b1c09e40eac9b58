package builtin

import (
	"testing"
)

func TestAnUnlistedOptionDoesNotHideTheVerb(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			`fly -t "$TOKEN" apps destroy shop`,
			"npx cdk --region eu-west-1 --output out destroy --force",
			"helm --debug --kube-apiserver https://k8s.internal uninstall db",
			"aws --cli-read-timeout 0 rds delete-db-cluster --db-cluster-identifier shop",
			"rclone --config rclone.conf purge s3:backups",
		},
		Passes: []string{
			"helm --debug plugin uninstall diff",
			"helm --kube-insecure-skip-tls-verify help uninstall",
			"helm -nshop plugin uninstall diff",
			"helm --kube-apiserver=https://k8s.internal plugin uninstall diff",
			"vercel --yes env rm API_URL",
			"vercel --no-color env rm API_URL",
		},
	})
}

func TestAnUnlistedOptionDoesNotHideTheDestination(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "protect-infrastructure", verdicts{
		Stops: []string{
			"rclone sync photos b2:photos --log-file sync.log --checkers 8",
			"rclone sync --checkers 8 photos b2:photos",
			"rclone sync photos --progress b2:photos",
			"aws s3 sync empty --delete s3://uploads",
			"aws s3 sync empty s3://uploads --delete --cache-control max-age=60",
		},
		Passes: []string{
			"rclone sync b2:photos photos --bwlimit 10M:1M",
			"aws s3 sync s3://uploads backup --delete --sse-kms-key-id arn:aws:kms:key",
			"aws s3 sync s3://uploads --delete backup",
			"rclone sync",
		},
	})
}
