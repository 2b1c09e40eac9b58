package diag

import (
	"strings"
	"time"
)

// Duration words a length of time as a user would type it: "45s", "10m" or "1h30m".
func Duration(d time.Duration) string {
	if d >= time.Second {
		d = d.Truncate(time.Second)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return strings.Replace(text, "h0m", "h", 1)
}
