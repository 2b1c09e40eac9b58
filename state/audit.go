package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// maxAuditSize is the size at which the log is rotated. One older part is kept.
const maxAuditSize = 1 << 20

// Record is one line of the audit log. It holds no command arguments and no file content.
type Record struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Session  string    `json:"session"`
	Rule     string    `json:"rule"`
	Decision string    `json:"decision"`         // block, override, approved or declined
	Subject  string    `json:"subject"`          // the program and its subcommand, or the path
	Reason   string    `json:"reason,omitempty"` // as given with an override
}

// AuditPath returns the newer part of the audit log.
func (s Store) AuditPath() string { return filepath.Join(s.Dir, "audit.jsonl") }

// Audit appends records to the audit log.
func (s Store) Audit(records []Record) error {
	path := s.AuditPath()
	unlock, err := s.lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	if info, err := os.Stat(path); err == nil && info.Size() >= maxAuditSize {
		if err := os.Rename(path, path+".1"); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	// A line cut short by a full disk or a crash must not swallow the next.
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		last := make([]byte, 1)
		if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
			lines.WriteByte('\n')
		}
	}
	for _, record := range records {
		record.Version = Version
		err = errors.Join(err, json.NewEncoder(&lines).Encode(record))
	}
	_, written := file.Write(lines.Bytes())
	return errors.Join(err, written, file.Close())
}

// ReadAudit returns the audit log, oldest first, and how many of its lines could not be read.
func (s Store) ReadAudit() (records []Record, damaged int, err error) {
	if s.Dir == "" {
		return nil, 0, nil
	}
	for _, path := range []string{s.AuditPath() + ".1", s.AuditPath()} {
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
