package builtin

import (
	"testing"
)

func TestBroadKills(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "no-broad-kill", verdicts{
		Stops: []string{
			"pkill -9 -f node || true",
			"sudo pkill -KILL -x java",
			"pkill -TERM python3.12",
			"pkill -f '^/usr/bin/node'",
			"pkill -f 'node.*'",
			"pkill -f .",
			"pkill -9 -U 501",
			"killall vite node",
			"killall -u me",
			"kill -s KILL -1",
			"kill -- -1",
			"kill -9 `pidof bun`",
			"pgrep -f python | xargs -r kill",
			"for p in $(pgrep node); do kill $p; done",
			"kill $(ps -ef | grep '[n]ode' | awk '{print $2}')",
			"ps aux | awk '/node/ {print $2}' | xargs kill",
			"ps -u $USER -o pid= | xargs kill",
			"kill $(ps -C node -o pid=)",
			"kill -9 $(lsof -t -c node)",
			"ssh web pkill node",
			"taskkill /f /im python.exe /t",
			`taskkill /F /FI "USERNAME eq me"`,
			`cmd /c 'taskkill /F /FI "IMAGENAME eq node.exe"'`,
			`powershell -Command "Stop-Process -Name node -Force"`,
			`pwsh -c "Get-Process node | Stop-Process"`,
			`wmic process where "name='node.exe'" delete`,
			"npx pm2 kill",
			"tmux kill-session -a",
			"docker ps -aq | xargs docker rm -f",
			"sudo shutdown -h now",
			"sudo shutdown now -h",
		},
		Passes: []string{
			"kill -9 4242",
			"kill %1",
			"kill -- -4242",
			"kill -l",
			"trap 'kill 0' EXIT",
			"kill $(cat server.pid)",
			"kill $(pgrep -f 'node dist/worker.js')",
			"ps aux | grep node | grep worker.js | awk '{print $2}' | xargs kill",
			"ps aux | grep node",
			"ps aux | awk '/worker.js/ {print $2}' | xargs kill",
			"kill $(ps -o pid= --ppid 4242)",
			"n=$(ps aux | wc -l); kill $(cat server.pid)",
			"pgrep node | wc -l",
			"pgrep node | xargs ps -p; kill $(cat server.pid)",
			"pkill -0 node",
			"pkill -f 'node.*(worker|queue)'",
			"pkill -f 'python -m http.server'",
			`pkill -f "$NAME"`,
			"pkill nodemon",
			"pkill --help",
			"killall shop-worker",
			"taskkill //F //PID 4242",
			"taskkill /IM shop.exe",
			`taskkill /IM node.exe /FI "WINDOWTITLE eq shop"`,
			`wmic process where "name='node.exe' and commandline like '%shop%'" delete`,
			`pwsh -c "Stop-Process -Id 4242"`,
			"tmux kill-session -t build",
			"tmux -S /tmp/s kill-server",
			"TMUX_TMPDIR=/tmp/t tmux kill-server",
			"docker stop $(docker ps -q --filter name=shop)",
			"npx kill-port 3000",
			"echo pkill node",
		},
	})
}

func TestKillsThatReachPi(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "no-broad-kill", verdicts{
		Stops:  []string{"kill -9 $PPID", "fuser -km /home"},
		Passes: []string{"kill -0 $PPID", `sh -c 'kill $PPID'`, "fuser -k 3000/tcp", "fuser -m /home"},
	})
}

func TestOptionsOfPkillAndKillall(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "no-broad-kill", verdicts{
		Stops: []string{
			"pkill -c node",
			"pkill -HUP node",
			"pkill -SIGKILL -f node",
			"killall -STOP node",
			"pkill -u me --older 3600",
			"killall -u me --older-than 1h",
		},
		Passes: []string{
			"pkill -HUP nginx",
			"kill $(ps -C shop -o pid=)",
			"pkill --env APP=shop node",
			"pkill -p 4242 node",
		},
	})
}

func TestOtherWaysToNameAll(t *testing.T) {
	expectVerdicts(t, exampleProject(t), "no-broad-kill", verdicts{
		Stops: []string{
			"pm2 delete shop all",
			"supervisorctl -s unix:///run/supervisor.sock stop worker all",
			"supervisorctl shutdown",
			"docker container remove -f $(docker container list -aq)",
			"docker stop $(docker ps --format '{{.ID}}')",
			"podman stop --all",
			"podman rm -af",
			"sudo systemctl reboot",
		},
		Passes: []string{
			"pm2 logs all --nostream",
			"supervisorctl stop worker",
			"supervisorctl status all",
			"docker ps --format '{{.Names}}' | grep shop | xargs docker stop",
			"docker stop $(docker compose ps -q)",
			"podman rm -a --filter label=shop",
			"podman ps -a",
			"systemctl reboot --dry-run",
			"systemctl --user status reboot",
		},
	})
}
