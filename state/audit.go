package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	auditVersion = 1
	// maxAuditSize is the size at which the log is rotated. One older part is kept.
	maxAuditSize  = 1 << 20
	auditLockWait = 2 * time.Second

	olderSuffix   = ".1"
	droppedSuffix = ".dropped" // an empty file, whose presence says that lines are gone
)

// Decision is what a line of the audit log records.
type Decision string

// The decisions.
const (
	Blocked     Decision = "block"
	Overridden  Decision = "override" // the model has lifted the guard with a comment
	Approved    Decision = "approved"
	Declined    Decision = "declined"
	Dismissed   Decision = "dismissed" // the user has closed the question with Esc
	SwitchedOff Decision = "off"
	SwitchedOn  Decision = "on"
)

// Record is one line of the audit log. It holds no command arguments and no file content.
type Record struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Session  string    `json:"session"`
	Project  string    `json:"project,omitempty"` // the repository's root; the oldest lines have none
	Guard    string    `json:"rule"`
	Decision Decision  `json:"decision"`
	Subject  string    `json:"subject"`          // the program and its subcommand, or the path
	Reason   string    `json:"reason,omitempty"` // that of an override, or how long a decision lasts
}

// AuditPath returns the newer part of the audit log.
func (s Store) AuditPath() string { return filepath.Join(s.Dir, "audit.jsonl") }

// Audit appends records to the audit log.
func (s Store) Audit(records []Record) error {
	path := s.AuditPath()
	unlock, err := s.Lock(path, auditLockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if err := rotate(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, FileMode)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	// A line cut short by a full disk or a crash must not swallow the next.
	if endsInMidLine(file) {
		lines.WriteByte('\n')
	}
	for _, record := range records {
		record.Version = auditVersion
		_ = json.NewEncoder(&lines).Encode(record) // plain data cannot fail
	}
	_, err = file.Write(lines.Bytes())
	return cmp.Or(err, file.Close())
}

func rotate(path string) error {
	info, err := os.Stat(path)
	isFull := err == nil && info.Size() >= maxAuditSize
	if !isFull {
		return nil
	}
	_, err = os.Stat(path + olderSuffix)
	if err == nil {
		// The older part is about to be replaced, and the reader of the log must learn that lines are missing.
		_ = os.WriteFile(path+droppedSuffix, nil, FileMode) // a fault here shows when the log is written
	}
	return os.Rename(path, path+olderSuffix)
}

// AuditHasDropped reports whether the log has grown so long that its oldest lines are gone.
func (s Store) AuditHasDropped() bool {
	_, err := os.Stat(s.AuditPath() + droppedSuffix)
	return s.Dir != "" && err == nil
}

func endsInMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	last := make([]byte, 1)
	_, err = file.ReadAt(last, info.Size()-1)
	return err == nil && last[0] != '\n'
}

// ReadAudit returns the audit log, oldest first, and how many of its lines could not be read.
func (s Store) ReadAudit() (records []Record, damaged int, err error) {
	if s.Dir == "" {
		return nil, 0, nil
	}
	for _, path := range []string{s.AuditPath() + olderSuffix, s.AuditPath()} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, 0, err
		}
		for line := range bytes.Lines(data) {
			var record Record
			if json.Unmarshal(line, &record) != nil || record.Version < 1 {
				damaged++
				continue
			}
			records = append(records, record)
		}
	}
	return records, damaged, nil
}
