package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/rules/header"
)

// discover lists the rules of one place, reads their headers and settles which of them load.
func (c *Catalog) discover(at *place) []*Rule {
	if len(c.sources) == 0 {
		return nil
	}
	config := filepath.Join(at.dir, ".pi", ConfigName)
	if !at.isTop() && paths.Exists(config) {
		c.report(diag.Position{File: config}.
			Warnf("misplaced", "ignored, because only the repository's root has a %s", ConfigName).
			Fixf("move its settings to %s", c.project.Display(RepoConfig(c.project))))
	}
	var rules []*Rule
	for _, f := range c.foldersOf(at) {
		_, err := os.Lstat(f.path)
		isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		if !isAbsent {
			rules = append(rules, c.walk(f, at)...)
		}
	}
	c.readHeaders(rules)
	rules = append(c.contextRules(at), rules...)
	settleLinks(rules)
	c.settleNames(rules)
	for _, rule := range rules {
		if rule.ShadowedBy == nil {
			c.reportRule(rule)
		}
	}
	return rules
}

func (c *Catalog) reportRule(rule *Rule) {
	c.report(rule.Skipped)
	for _, warning := range rule.Warnings {
		// The rule loads as it is meant, so this is only lint's concern.
		if warning.Check != header.StrictYAML {
			c.report(warning)
		}
	}
}

// headerBudget is the time that a repository's headers get in one event. Real ones take a thousandth of it.
// Past it the hook would time out, and a clone could so switch off the user's own rules.
const headerBudget = 3 * time.Second

// readHeaders reads the rules that may load. Threads take them one at a time, because a new thread starts late.
func (c *Catalog) readHeaders(rules []*Rule) {
	start := time.Now()
	left := headerBudget - c.headerTime
	var taken atomic.Int64
	var unread sync.WaitGroup
	unread.Add(len(rules))
	read := func() {
		for i := taken.Add(1); i <= int64(len(rules)); i = taken.Add(1) {
			switch rule := rules[i-1]; {
			case rule.Skipped != nil:
			case rule.folder.isUsers || time.Since(start) < left:
				rule.readHeader()
			default:
				rule.Skipped = diag.Position{File: rule.Path}.
					Errorf("limit", "rule skipped: the rules before it take more than the limit of %v to read", headerBudget).
					Fixf("remove some rules, or shorten their headers")
			}
			unread.Done()
		}
	}
	const worthAThread = 12
	for range min(len(rules)/worthAThread, runtime.GOMAXPROCS(0)-1) {
		go read()
	}
	read()
	unread.Wait()
	c.headerTime += time.Since(start)
}
