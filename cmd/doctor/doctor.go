// Package doctor checks that pirules is set up to work, and says how to mend what is not.
package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/pi"
	"pirules/state"
)

// Status is how a check came out.
type Status string

// The statuses. Only Fault makes doctor fail.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "fault"
)

// Check is one answer of doctor's.
type Check struct {
	Name   string   `json:"name"`
	Status Status   `json:"status"`
	Text   string   `json:"text"`
	More   []string `json:"details,omitempty"`
	Fix    string   `json:"fix,omitempty"`
}

const (
	timeout   = 10 * time.Second
	installPi = "npm install -g @earendil-works/pi-coding-agent"
)

// Run makes every check. It changes nothing.
func Run(p *project.Project) []Check {
	extensions := listExtensions(p)
	bridges, binary := checkBridges(p, extensions)
	checks := append([]Check{checkPi()}, bridges...)
	if binary = cmp.Or(p.Env.Get("PIRULES_BIN"), binary); binary != "" {
		checks = append(checks, roundTrip(p, binary))
	}
	return slices.Concat(checks, checkConfig(p), []Check{checkState(p)}, checkOriginals(extensions))
}

// output runs a program in a scratch agent folder, so that nothing of the user's is touched.
func output(stdin string, program string, args ...string) (string, error) {
	scratch, err := os.MkdirTemp("", "pirules-doctor")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if program, err = exec.LookPath(program); err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, program, args...)
	process.Dir, process.Stdin, process.Stderr, process.WaitDelay = scratch, strings.NewReader(stdin), &stderr, time.Second
	process.Env = append(os.Environ(), "PI_CODING_AGENT_DIR="+scratch, "PI_OFFLINE=1")
	stdout, err := process.Output()
	if first, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); err != nil && first != "" {
		err = fmt.Errorf("%w: %s", err, diag.Clip(first, 200))
	}
	return strings.TrimSpace(string(stdout)), err
}

func checkPi() Check {
	if _, err := exec.LookPath("pi"); err != nil {
		return Check{Name: "pi", Status: Fault, Text: "Pi is not on PATH", Fix: installPi}
	}
	switch version, err := output("", "pi", "--version"); {
	case err != nil:
		return Check{Name: "pi", Status: Fault, Text: fmt.Sprintf("`pi --version` failed (%v); Pi needs Node 22.19 or newer", err), Fix: installPi}
	case pi.Version(version).OlderThan(pi.Oldest):
		return Check{Name: "pi", Status: Fault, Text: fmt.Sprintf("Pi %s is older than %s", diag.Clip(version, 40), pi.Oldest), Fix: installPi}
	default:
		return Check{Name: "pi", Status: OK, Text: "Pi " + diag.Clip(version, 40)}
	}
}

// checkBridges reports each install, and returns the binary of the one that Pi would use.
func checkBridges(p *project.Project, extensions []extension) (checks []Check, binary string) {
	installed := func(kind pi.Kind, runs, fix string) {
		dir, _ := pi.Dir(p, kind)
		if !pi.Installed(dir) {
			return
		}
		check := Check{Name: "bridge", Status: OK, Text: fmt.Sprintf("the %s install in %s is current", kind, p.Display(dir))}
		if !pi.Current(dir, kind) {
			check.Status, check.Fix = Fault, fix
			check.Text = fmt.Sprintf("the %s install in %s is not this version's", kind, p.Display(dir))
		}
		checks, binary = append(checks, check), cmp.Or(binary, runs)
	}
	installed(pi.User, pi.BinaryIn(p.BridgeDir(true)), "pirules install")
	for _, e := range extensions {
		if e.isNamed("pirules") && e.dir != "" {
			checks = append(checks, Check{Name: "bridge", Status: OK, Text: "the Pi package " + e.source})
			binary = cmp.Or(binary, filepath.Join(e.dir, pi.PackagedBinary(runtime.GOOS, runtime.GOARCH)))
		}
	}
	installed(pi.Project, "pirules", "pirules install --project")
	if checks == nil {
		return []Check{{Name: "bridge", Status: Fault, Text: "the bridge is not installed, so Pi does not call pirules", Fix: "pirules install"}}, ""
	}
	return checks, binary
}

// roundTrip has the binary that Pi would run refuse a command that no config can allow.
func roundTrip(p *project.Project, binary string) Check {
	tooDeep := strings.Repeat("( ", 300) + "true" + strings.Repeat(" )", 300)
	payload := fmt.Sprintf(`{"protocol":%d,"sessionId":"doctor","toolName":"bash","input":{"command":%q}}`, pi.Protocol, tooDeep)
	answer, err := output(payload, binary, "hook", "tool_call")
	var verdict hook.Verdict
	if err == nil && (json.Unmarshal([]byte(answer), &verdict) != nil || verdict.Decision != hook.Block) {
		err = fmt.Errorf("it answered %q", diag.Clip(answer, 80))
	}
	if err == nil {
		return Check{Name: "hook", Status: OK, Text: p.Display(binary) + " answers a test call with a block"}
	}
	check := Check{Name: "hook", Status: Fault, Text: fmt.Sprintf("%s does not work: %v", p.Display(binary), err), Fix: "pirules install"}
	if p.Env.Get("PIRULES_BIN") != "" {
		check.Fix = "unset PIRULES_BIN"
	}
	return check
}

func checkConfig(p *project.Project) []Check {
	config := hook.ExplainConfig(hook.Inspect(p))
	files := func(paths ...string) string {
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
		for i := range paths {
			paths[i] = p.Display(paths[i])
		}
		return cmp.Or(strings.Join(paths, " and "), "the defaults")
	}
	rules := Check{Name: "rules", Status: OK, Text: fmt.Sprintf("%s, configured by %s", diag.Count(config.Rules, "rule file"), files(config.RulesFile))}
	for _, dir := range config.Sources {
		if !paths.Exists(dir) {
			dir += " (absent)"
		}
		rules.More = append(rules.More, p.Display(dir))
	}
	rules.More = append(rules.More, config.Notes...)
	guards := Check{Name: "guards", Status: OK, Text: fmt.Sprintf("%s, configured by %s", diag.Count(len(config.Guards), "guard"), files(config.SteeringFiles...))}
	for _, guard := range config.Guards {
		guards.More = append(guards.More, report.DescribeGuard(guard))
	}
	guards.More = append(guards.More, config.Changes...)
	if len(config.Faults) == 0 {
		return []Check{rules, guards}
	}
	faults := Check{Name: "config", Status: Warning, Text: diag.Count(len(config.Faults), "problem") + " in those files", Fix: "pirules lint --user"}
	for _, d := range config.Faults {
		if faults.More = append(faults.More, d.Sentence(p.Display)); d.Severity == diag.Error {
			faults.Status = Fault
		}
	}
	return []Check{rules, guards, faults}
}

func checkState(p *project.Project) Check {
	dir := p.StateDir()
	err := state.Store{Dir: dir}.Writable()
	if err == nil {
		return Check{Name: "state", Status: OK, Text: p.Display(dir) + " is writable"}
	}
	check := Check{Name: "state", Status: Fault, Text: fmt.Sprintf("state cannot be written: %v", err), Fix: "chmod -R u+rwX " + quote(dir)}
	if dir == "" {
		check.Fix = "export PI_CODING_AGENT_DIR=<a folder>"
	} else if paths.Exists(dir) && !paths.IsDir(dir) {
		check.Fix = fmt.Sprintf("mv %s %s", quote(dir), quote(dir+".old"))
	}
	return check
}

// quote makes text one word of a command that the person may paste.
func quote(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/.:@_-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
